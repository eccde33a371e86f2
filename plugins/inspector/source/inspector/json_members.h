/// Writes a key and its value in one call.
#pragma once

#include <keel/serial/json.h>

static inline void begin_object(KeelJsonWriter *writer, const char *key) {
    keel_json_write_key(writer, key);
    keel_json_begin_object(writer);
}

static inline void begin_array(KeelJsonWriter *writer, const char *key) {
    keel_json_write_key(writer, key);
    keel_json_begin_array(writer);
}

/// Null gives `null`.
static inline void put_string(KeelJsonWriter *writer, const char *key, const char *text) {
    keel_json_write_key(writer, key);
    keel_json_write_string(writer, text);
}

static inline void put_null(KeelJsonWriter *writer, const char *key) {
    put_string(writer, key, NULL);
}

static inline void put_bool(KeelJsonWriter *writer, const char *key, bool value) {
    keel_json_write_key(writer, key);
    keel_json_write_bool(writer, value);
}

static inline void put_count(KeelJsonWriter *writer, const char *key, uint64_t count) {
    keel_json_write_key(writer, key);
    keel_json_write_integer(writer, (int64_t)count);
}

static inline void put_double(KeelJsonWriter *writer, const char *key, double value) {
    keel_json_write_key(writer, key);
    keel_json_write_double(writer, value);
}

static inline void put_float(KeelJsonWriter *writer, const char *key, float value) {
    keel_json_write_key(writer, key);
    keel_json_write_value(writer, KEEL_VALUE_AT(float, &value));
}

static inline void put_strings(KeelJsonWriter *writer, const char *key,
                               const KeelStrings *strings) {
    begin_array(writer, key);
    for (size_t i = 0; i < strings->count; i++) {
        keel_json_write_string(writer, keel_string_chars(&strings->items[i]));
    }
    keel_json_end(writer);
}

static inline void put_type_names(KeelJsonWriter *writer, const char *key,
                                  const KeelType *const *types, size_t count) {
    begin_array(writer, key);
    for (size_t i = 0; i < count; i++) {
        keel_json_write_string(writer, types[i]->name);
    }
    keel_json_end(writer);
}

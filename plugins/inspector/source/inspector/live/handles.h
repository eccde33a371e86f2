/// The names by which a client knows objects and entities. They keep nothing alive.
#pragma once

#include <keel/core/handles.h>
#include <keel/core/map.h>
#include <keel/serial/json.h>

typedef struct Handles {
    KEEL_ARRAY(KeelWeakObject) objects;         ///< By number, from 1.
    KEEL_MAP(KeelWeakObject, uint64_t) numbers; ///< Not by address, which a reload may change.
} Handles;

/// Writes `object:17`, or `null` for null or an invalid object.
void handles_put_object(Handles *handles, KeelJsonWriter *out, const char *key, const void *object);

/// The object that such a name stands for; null if it is malformed or the object is gone.
void *handles_find_object(const Handles *handles, const char *name);

/// Writes `entity:12.1`, or `null` for no entity.
void handles_write_entity(KeelJsonWriter *out, KeelEntity entity);

/// False unless `name` is such a name.
bool handles_parse_entity(const char *name, KeelEntity *entity);

void handles_free(Handles *handles);

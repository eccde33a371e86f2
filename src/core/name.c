#include <keel/core/name.h>

#include "core/memory/allocator.h"
#include "core/platform/thread_hooks.h"
#include "core/platform/virtual_memory.h"

#include <keel/core/platform/thread.h>

#include <stdatomic.h>
#include <string.h>

// Readers take no lock, so nothing here is ever freed or changed once it is published: a table that
// fills up is succeeded by one of twice the size. The memory comes straight from the system, so
// names can be made before the allocator is chosen.

#define FIRST_SLOT_COUNT ((size_t)8192)
#define TEXT_BLOCK_SIZE ((size_t)256 * 1024)

typedef struct KeelNameEntry {
    uint64_t hash;
    uint32_t index, length;
    char chars[];
} KeelNameEntry;

/// An open-addressed table that is at most half full.
typedef struct Slots {
    size_t mask;
    const KeelNameEntry *_Atomic entries[];
} Slots;

/// Debuggers read a name as `keel_name_table.entries[name.index]->chars`; None has no entry.
struct KeelNameTable {
    const KeelNameEntry **entries;
    uint32_t count; ///< The highest index in use.
    Slots *slots;
    KeelMutex lock;
    char *spare_text; ///< Where the next entry goes.
    size_t spare_size;
} keel_name_table;

static void lock_table(void) {
    keel_mutex_lock(&keel_name_table.lock);
}

static void unlock_table(void) {
    keel_mutex_unlock(&keel_name_table.lock);
}

__attribute__((constructor)) static void survive_fork(void) {
    keel_on_fork(lock_table, unlock_table, unlock_table);
}

/// Turns the ASCII capitals among eight bytes into small letters.
KEEL_ALWAYS_INLINE uint64_t fold(uint64_t word) {
    const uint64_t each = 0x0101010101010101;
    uint64_t low_bits = word & (0x7F * each);
    uint64_t from_a = low_bits + (0x80 - 'A') * each;
    uint64_t past_z = low_bits + (0x7F - 'Z') * each;
    return word | (from_a & ~past_z & ~word & (0x80 * each)) >> 2;
}

KEEL_ALWAYS_INLINE uint64_t load(const char *chars, size_t size) {
    uint64_t word = 0;
    memcpy(&word, chars, size);
    return word;
}

/// The last eight bytes of a text, or all of a shorter one that is not empty, some of them twice.
KEEL_ALWAYS_INLINE uint64_t last_word(const char *chars, size_t length) {
    if (length >= 8) {
        return load(chars + length - 8, 8);
    }
    if (length >= 4) {
        return load(chars, 4) | load(chars + length - 4, 4) << 32;
    }
    return load(chars, 1) | load(chars + length / 2, 1) << 8 | load(chars + length - 1, 1) << 16;
}

KEEL_ALWAYS_INLINE uint64_t mix(uint64_t hash, uint64_t word) {
    __extension__ unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9E3779B97F4A7C15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

KEEL_ALWAYS_INLINE uint64_t hash_folded(const char *chars, size_t length) {
    uint64_t hash = (length + 1) * 0xD1B54A32D192ED03;
    for (size_t i = 0; i + 8 < length; i += 8) {
        hash = mix(hash, fold(load(chars + i, 8)));
    }
    return mix(mix(hash, fold(last_word(chars, length))), 0);
}

KEEL_ALWAYS_INLINE bool words_match(uint64_t a, uint64_t b) {
    return KEEL_LIKELY(a == b) || fold(a) == fold(b);
}

KEEL_ALWAYS_INLINE bool texts_match(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i + 8 < length; i += 8) {
        if (!words_match(load(a + i, 8), load(b + i, 8))) {
            return false;
        }
    }
    return words_match(last_word(a, length), last_word(b, length));
}

KEEL_ALWAYS_INLINE KeelName find(const char *chars, size_t length, uint64_t hash) {
    Slots *slots = __atomic_load_n(&keel_name_table.slots, __ATOMIC_ACQUIRE);
    if (KEEL_UNLIKELY(!slots)) {
        return (KeelName){0};
    }
    for (size_t slot = hash;; slot++) {
        const KeelNameEntry *entry =
            atomic_load_explicit(&slots->entries[slot & slots->mask], memory_order_acquire);
        if (!entry) {
            return (KeelName){0};
        }
        if (entry->hash == hash && entry->length == length &&
            texts_match(entry->chars, chars, length)) {
            return (KeelName){entry->index};
        }
    }
}

static void *map_for_ever(size_t size) {
    for (size_t attempt = 0;; attempt++) {
        void *memory = keel_virtual_map(size, KEEL_VIRTUAL_ALIGNMENT);
        if (memory) {
            return memory;
        }
        keel_memory_exhausted(size, attempt);
    }
}

static void place(Slots *slots, const KeelNameEntry *entry) {
    size_t slot = entry->hash;
    while (slots->entries[slot & slots->mask]) {
        slot++;
    }
    atomic_store_explicit(&slots->entries[slot & slots->mask], entry, memory_order_release);
}

static void grow(struct KeelNameTable *table) {
    size_t slot_count = table->slots ? 2 * (table->slots->mask + 1) : FIRST_SLOT_COUNT;
    Slots *slots = map_for_ever(sizeof *slots + slot_count * sizeof slots->entries[0]);
    const KeelNameEntry **entries = map_for_ever((slot_count / 2 + 1) * sizeof *entries);
    slots->mask = slot_count - 1;
    for (size_t index = 1; index <= table->count; index++) {
        entries[index] = table->entries[index];
        place(slots, entries[index]);
    }
    __atomic_store_n(&table->entries, entries, __ATOMIC_RELEASE);
    __atomic_store_n(&table->slots, slots, __ATOMIC_RELEASE);
}

/// Zeroed room for an entry and its terminated text.
static KeelNameEntry *allocate_entry(struct KeelNameTable *table, size_t length) {
    size_t size = sizeof(KeelNameEntry) + (length + 8) / 8 * 8;
    if (size > table->spare_size) {
        table->spare_text = map_for_ever(TEXT_BLOCK_SIZE);
        table->spare_size = TEXT_BLOCK_SIZE;
    }
    void *entry = table->spare_text;
    table->spare_text += size;
    table->spare_size -= size;
    return entry;
}

static KeelName append(struct KeelNameTable *table, const char *chars, size_t length,
                       uint64_t hash) {
    if (!table->slots || table->count > table->slots->mask / 2) {
        grow(table);
    }
    KeelNameEntry *entry = allocate_entry(table, length);
    entry->hash = hash;
    entry->index = table->count + 1;
    entry->length = (uint32_t)length;
    memcpy(entry->chars, chars, length);
    table->entries[entry->index] = entry;
    __atomic_store_n(&table->count, entry->index, __ATOMIC_RELEASE);
    place(table->slots, entry);
    return (KeelName){entry->index};
}

static bool check_text(const char *chars, size_t length, KeelError *error) {
    if (length > KEEL_NAME_MAX_LENGTH) {
        return keel_fail(error, KEEL_ERROR_LIMIT,
                         "a name of %zu bytes is past the name length limit of %d bytes; "
                         "shorten it",
                         length, KEEL_NAME_MAX_LENGTH);
    }
    if (length > 0 && memchr(chars, '\0', length)) {
        return keel_fail(error, KEEL_ERROR_INVALID, "a name cannot contain a zero byte");
    }
    return true;
}

KEEL_NO_INLINE static KeelName add(const char *chars, size_t length, uint64_t hash) {
    KeelError error;
    KEEL_REQUIRE(check_text(chars, length, &error), "keel_name: %s", error.cause);
    lock_table();
    // Another thread may have added it since this one looked.
    KeelName name = find(chars, length, hash);
    if (keel_name_is_none(name)) {
        name = append(&keel_name_table, chars, length, hash);
    }
    unlock_table();
    return name;
}

KeelName keel_name_from(const char *chars, size_t length) {
    if (length == 0) {
        return (KeelName){0};
    }
    uint64_t hash = hash_folded(chars, length);
    KeelName name = find(chars, length, hash);
    return KEEL_LIKELY(name.index) ? name : add(chars, length, hash);
}

KeelName keel_name(const char *text) {
    return keel_name_from(text, text ? strlen(text) : 0);
}

bool keel_name_parse(const char *chars, size_t length, KeelName *name, KeelError *error) {
    if (!check_text(chars, length, error)) {
        return false;
    }
    *name = keel_name_from(chars, length);
    return true;
}

KeelName keel_name_find_from(const char *chars, size_t length) {
    return length ? find(chars, length, hash_folded(chars, length)) : (KeelName){0};
}

KeelName keel_name_find(const char *text) {
    return keel_name_find_from(text, text ? strlen(text) : 0);
}

size_t keel_name_count(void) {
    return __atomic_load_n(&keel_name_table.count, __ATOMIC_ACQUIRE);
}

static const KeelNameEntry *entry_of(KeelName name) {
    KEEL_REQUIRE(name.index <= keel_name_count(), "the KeelName %u was not made by keel_name",
                 name.index);
    return __atomic_load_n(&keel_name_table.entries, __ATOMIC_ACQUIRE)[name.index];
}

const char *keel_name_chars(KeelName name) {
    return name.index ? entry_of(name)->chars : "";
}

size_t keel_name_length(KeelName name) {
    return name.index ? entry_of(name)->length : 0;
}

uint64_t keel_name_hash(KeelName name) {
    return name.index ? entry_of(name)->hash : 0;
}

int keel_name_compare(KeelName a, KeelName b) {
    if (keel_name_equal(a, b)) {
        return 0;
    }
    // Different names differ somewhere, at the latest at the terminator of the shorter one.
    const char *left = keel_name_chars(a), *right = keel_name_chars(b);
    while (words_match(load(left, 1), load(right, 1))) {
        left++, right++;
    }
    return fold(load(left, 1)) < fold(load(right, 1)) ? -1 : 1;
}

// The registry of tags: a table, indexed by name, that only grows and so needs no lock.
#include <keel/core/gameplay_tag.h>

#include <keel/core/memory.h>

#include <stdatomic.h>
#include <string.h>

enum {
    PAGE_BITS = 16,
    PAGE_LENGTH = 1 << PAGE_BITS
};

// The index of a tag's parent; its own if it has none; 0 if the name is not a tag.
typedef _Atomic uint32_t Link;

static Link *_Atomic pages[(UINT32_MAX >> PAGE_BITS) + 1];

static uint32_t link_of(uint32_t index) {
    Link *page = atomic_load_explicit(&pages[index >> PAGE_BITS], memory_order_acquire);
    return page ? atomic_load_explicit(&page[index % PAGE_LENGTH], memory_order_acquire) : 0;
}

static void set_link(uint32_t index, uint32_t link) {
    Link *page = atomic_load(&pages[index >> PAGE_BITS]);
    if (!page) {
        Link *fresh = KEEL_NEW_ARRAY(Link, PAGE_LENGTH);
        if (atomic_compare_exchange_strong(&pages[index >> PAGE_BITS], &page, fresh)) {
            page = fresh;
        } else {
            keel_free(fresh);
        }
    }
    atomic_store_explicit(&page[index % PAGE_LENGTH], link, memory_order_release);
}

static uint32_t parent_of(uint32_t index) {
    uint32_t link = link_of(index);
    return link == index ? 0 : link;
}

bool keel_gameplay_tag_check(const char *text, KeelError *error) {
    if (!text || !*text) {
        return keel_fail(error, KEEL_ERROR_INVALID,
                         "a tag cannot be empty; write one such as \"Status.Burning\"");
    }
    size_t length = strlen(text);
    if (length > KEEL_NAME_MAX_LENGTH) {
        return keel_fail(error, KEEL_ERROR_LIMIT,
                         "a tag of %zu bytes is past the limit of %d bytes for a name", length,
                         KEEL_NAME_MAX_LENGTH);
    }
    if (text[0] == '.' || text[length - 1] == '.' || strstr(text, "..")) {
        return keel_fail(error, KEEL_ERROR_INVALID,
                         "tag \"%s\" has an empty part; put a word on each side of every dot",
                         text);
    }
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] <= ' ' || strchr(",\"'\x7f", text[i])) {
            return keel_fail(error, KEEL_ERROR_INVALID,
                             "tag \"%s\" has a space, control character, comma or quote at byte "
                             "%zu; remove it",
                             text, i + 1);
        }
    }
    return true;
}

bool keel_gameplay_tag_register(const char *text, KeelGameplayTag *tag, KeelError *error) {
    if (!keel_gameplay_tag_check(text, error)) {
        return false;
    }
    // Parents come first, so whoever sees a tag sees them too. Racing threads store equal links.
    KeelName name = {0};
    size_t length = 0;
    do {
        length += 1 + strcspn(text + length + 1, ".");
        KeelName parent = name;
        name = keel_name_from(text, length);
        set_link(name.index, keel_name_is_none(parent) ? name.index : parent.index);
    } while (text[length]);
    if (tag) {
        tag->name = name;
    }
    return true;
}

KeelGameplayTag keel_gameplay_tag_find(const char *text) {
    KeelGameplayTag tag = {keel_name_find(text)};
    return keel_gameplay_tag_is_valid(tag) ? tag : (KeelGameplayTag){0};
}

KeelGameplayTags keel_gameplay_tag_list_all(void) {
    KeelGameplayTags tags = {0};
    for (uint32_t index = 1; index <= keel_name_count(); index++) {
        if (link_of(index)) {
            keel_array_add(&tags, (KeelGameplayTag){{index}});
        }
    }
    return tags;
}

bool keel_gameplay_tag_is_valid(KeelGameplayTag tag) {
    return link_of(tag.name.index) != 0;
}

KeelGameplayTag keel_gameplay_tag_parent(KeelGameplayTag tag) {
    return (KeelGameplayTag){{parent_of(tag.name.index)}};
}

bool keel_gameplay_tag_matches(KeelGameplayTag tag, KeelGameplayTag wanted) {
    for (uint32_t index = tag.name.index; index != 0; index = parent_of(index)) {
        if (index == wanted.name.index) {
            return keel_gameplay_tag_is_valid(wanted);
        }
    }
    return false;
}

bool keel_gameplay_tag_matches_exact(KeelGameplayTag tag, KeelGameplayTag wanted) {
    return keel_name_equal(tag.name, wanted.name) && keel_gameplay_tag_is_valid(tag);
}

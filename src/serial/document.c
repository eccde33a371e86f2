#include "serial/document_builder.h"

#include <keel/core/map.h>
#include <keel/core/memory.h>

#include <string.h>

enum {
    FIRST_BLOCK_SIZE = 2048,
    LARGEST_BLOCK_SIZE = 4 << 20,
    FEW_MEMBERS = 16, // Up to here, comparing all pairs of keys beats hashing them.
};

struct KeelDocument {
    KeelNode root;
    KeelString source;
    KeelNodeArena arena;
};

static void *allocate(KeelDocumentBuilder *builder, size_t size) {
    KeelNodeArena *arena =
        builder->sink_depth == SIZE_MAX ? &builder->document->arena : &builder->item_arena;
    size = (size + KEEL_ALIGNOF(KeelNode) - 1) & ~(KEEL_ALIGNOF(KeelNode) - 1);
    if (size > arena->unused_size) {
        if (arena->block_size < LARGEST_BLOCK_SIZE) {
            arena->block_size *= 2;
        }
        arena->unused_size = size > arena->block_size ? size : arena->block_size;
        arena->unused = keel_alloc(arena->unused_size);
        keel_array_add(&arena->blocks, arena->unused);
    }
    void *memory = arena->unused;
    arena->unused += size;
    arena->unused_size -= size;
    return memory;
}

// Keeps the last block, to be used again.
static void empty_arena(KeelNodeArena *arena) {
    if (arena->blocks.count == 0) {
        return;
    }
    char *last = keel_array_pop(&arena->blocks);
    while (arena->blocks.count > 0) {
        keel_free(keel_array_pop(&arena->blocks));
    }
    keel_array_add(&arena->blocks, last);
    arena->unused_size += (size_t)(arena->unused - last);
    arena->unused = last;
}

static void free_arena(KeelNodeArena *arena) {
    for (size_t i = 0; i < arena->blocks.count; i++) {
        keel_free(arena->blocks.items[i]);
    }
    keel_array_free(&arena->blocks);
}

void keel_builder_start(KeelDocumentBuilder *builder, const char *file, KeelString source) {
    *builder = (KeelDocumentBuilder){.document = KEEL_NEW(KeelDocument), .sink_depth = SIZE_MAX};
    builder->document->source = source;
    builder->document->arena.block_size = builder->item_arena.block_size = FIRST_BLOCK_SIZE;
    builder->file = file ? keel_builder_copy_text(builder, file, strlen(file)) : NULL;
}

const char *keel_builder_copy_text(KeelDocumentBuilder *builder, const char *chars, size_t length) {
    char *copy = allocate(builder, length + 1);
    memcpy(copy, chars, length);
    copy[length] = '\0';
    return copy;
}

bool keel_builder_open(KeelDocumentBuilder *builder, KeelError *error) {
    if (builder->depth == KEEL_MAX_NESTING) {
        return keel_fail_at(error, KEEL_ERROR_LIMIT,
                            keel_node_place(&keel_array_last(&builder->nodes)),
                            "this is past the nesting limit of %d levels", KEEL_MAX_NESTING);
    }
    builder->open[builder->depth++] = builder->nodes.count - 1;
    const KeelItemSink *sink = builder->sink;
    if (sink && builder->sink_depth == SIZE_MAX && sink->wants(sink->context, builder)) {
        builder->sink_depth = builder->depth;
    }
    return true;
}

bool keel_builder_hand_over(KeelDocumentBuilder *builder) {
    bool goes_on = builder->sink->take(builder->sink->context, &keel_array_pop(&builder->nodes));
    empty_arena(&builder->item_arena);
    return goes_on;
}

static bool fail_repeated_key(const KeelNode *first, const KeelNode *second, KeelError *error) {
    return keel_fail_at(error, KEEL_ERROR_DUPLICATE, keel_node_key_place(second),
                        "the key \"%s\" appears twice; the first is at %s%s%u:%u", second->key,
                        first->file ? first->file : "", first->file ? ":" : "", first->key_line,
                        first->key_column);
}

static bool check_few_keys(const KeelNode *members, size_t count, KeelError *error) {
    for (const KeelNode *second = members; second < members + count; second++) {
        for (const KeelNode *first = members; first < second; first++) {
            if (first->key[0] == second->key[0] && strcmp(first->key, second->key) == 0) {
                return fail_repeated_key(first, second, error);
            }
        }
    }
    return true;
}

static bool check_many_keys(const KeelNode *members, size_t count, KeelError *error) {
    KEEL_MAP(KeelString, const KeelNode *) seen = {0};
    keel_map_reserve(&seen, count);
    bool unique = true;
    for (const KeelNode *member = members; unique && member < members + count; member++) {
        const KeelNode **first = keel_map_find_or_add(&seen, keel_string_borrow(member->key));
        unique = !*first || fail_repeated_key(*first, member, error);
        *first = member;
    }
    keel_map_free(&seen);
    return unique;
}

bool keel_node_check_keys(const KeelNode *node, KeelError *error) {
    if (node->count < 2) {
        return true;
    }
    return node->count <= FEW_MEMBERS ? check_few_keys(node->items, node->count, error)
                                      : check_many_keys(node->items, node->count, error);
}

bool keel_builder_close(KeelDocumentBuilder *builder, KeelError *error) {
    if (builder->depth == builder->sink_depth) {
        builder->sink_depth = SIZE_MAX;
    }
    size_t position = builder->open[--builder->depth];
    KeelNode *node = &builder->nodes.items[position];
    const KeelNode *items = node + 1;
    size_t count = builder->nodes.count - position - 1;
    builder->nodes.count = position + 1;

    size_t size = count * sizeof *items;
    node->count = (uint32_t)count;
    node->items = count ? memcpy(allocate(builder, size), items, size) : NULL;
    return node->kind == KEEL_NODE_ARRAY || keel_node_check_keys(node, error);
}

KeelDocument *keel_builder_finish(KeelDocumentBuilder *builder) {
    builder->document->root = keel_array_at(&builder->nodes, 0);
    keel_array_free(&builder->nodes);
    free_arena(&builder->item_arena);
    return builder->document;
}

void keel_builder_abandon(KeelDocumentBuilder *builder) {
    keel_array_free(&builder->nodes);
    free_arena(&builder->item_arena);
    keel_document_free(builder->document);
}

const KeelNode *keel_document_root(const KeelDocument *document) {
    return &document->root;
}

void keel_document_free(KeelDocument *document) {
    if (!document) {
        return;
    }
    free_arena(&document->arena);
    keel_string_free(&document->source);
    keel_free(document);
}

const KeelNode *keel_node_member(const KeelNode *object, const char *key) {
    if (!object || object->kind != KEEL_NODE_OBJECT) {
        return NULL;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const KeelNode *member = &object->items[i];
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) {
            return member;
        }
    }
    return NULL;
}

const char *keel_node_string(const KeelNode *node) {
    bool is_plain = node && node->kind == KEEL_NODE_STRING && strlen(node->text) == node->count;
    return is_plain ? node->text : NULL;
}

const char *keel_node_kind_name(KeelNodeKind kind) {
    static const char *const names[] = {
        [KEEL_NODE_NULL] = "null",       [KEEL_NODE_BOOL] = "a boolean",
        [KEEL_NODE_NUMBER] = "a number", [KEEL_NODE_STRING] = "a string",
        [KEEL_NODE_ARRAY] = "an array",  [KEEL_NODE_OBJECT] = "an object",
    };
    return names[kind];
}

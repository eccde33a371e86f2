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
    KEEL_ARRAY(void *) blocks;
    char *unused; // The rest of the last block.
    size_t unused_size, block_size;
};

static void *allocate(KeelDocument *document, size_t size) {
    size = (size + KEEL_ALIGNOF(KeelNode) - 1) & ~(KEEL_ALIGNOF(KeelNode) - 1);
    if (size > document->unused_size) {
        if (document->block_size < LARGEST_BLOCK_SIZE) {
            document->block_size *= 2;
        }
        document->unused_size = size > document->block_size ? size : document->block_size;
        document->unused = keel_alloc(document->unused_size);
        keel_array_add(&document->blocks, document->unused);
    }
    void *memory = document->unused;
    document->unused += size;
    document->unused_size -= size;
    return memory;
}

void keel_builder_start(KeelDocumentBuilder *builder, const char *file, KeelString source) {
    *builder = (KeelDocumentBuilder){.document = KEEL_NEW(KeelDocument)};
    builder->document->source = source;
    builder->document->block_size = FIRST_BLOCK_SIZE;
    builder->file = file ? keel_builder_copy_text(builder, file, strlen(file)) : NULL;
}

const char *keel_builder_copy_text(KeelDocumentBuilder *builder, const char *chars, size_t length) {
    char *copy = allocate(builder->document, length + 1);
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
    return true;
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

bool keel_builder_close(KeelDocumentBuilder *builder, KeelError *error) {
    size_t position = builder->open[--builder->depth];
    KeelNode *node = &builder->nodes.items[position];
    const KeelNode *items = node + 1;
    size_t count = builder->nodes.count - position - 1;
    builder->nodes.count = position + 1;

    size_t size = count * sizeof *items;
    node->count = (uint32_t)count;
    node->items = count ? memcpy(allocate(builder->document, size), items, size) : NULL;
    if (node->kind == KEEL_NODE_ARRAY) {
        return true;
    }
    return count <= FEW_MEMBERS ? check_few_keys(items, count, error)
                                : check_many_keys(items, count, error);
}

KeelDocument *keel_builder_finish(KeelDocumentBuilder *builder) {
    builder->document->root = keel_array_at(&builder->nodes, 0);
    keel_array_free(&builder->nodes);
    return builder->document;
}

void keel_builder_abandon(KeelDocumentBuilder *builder) {
    keel_array_free(&builder->nodes);
    keel_document_free(builder->document);
}

const KeelNode *keel_document_root(const KeelDocument *document) {
    return &document->root;
}

void keel_document_free(KeelDocument *document) {
    if (!document) {
        return;
    }
    for (size_t i = 0; i < document->blocks.count; i++) {
        keel_free(document->blocks.items[i]);
    }
    keel_array_free(&document->blocks);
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

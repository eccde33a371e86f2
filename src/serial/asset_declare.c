#include "serial/asset_batch.h"

#include "serial/former_assets.h"
#include "serial/lookup.h"
#include "serial/spelling.h"

#include <keel/core/memory.h>

enum {
    LONGEST_PRINTED_CYCLE = 600
};

static KeelAssetEntry *find_entry(const KeelAssetBatch *batch, const KeelType *family,
                                  KeelName id) {
    const uint32_t *position = keel_map_find(&batch->positions, (KeelBatchKey){family->id, id});
    return position ? &batch->entries.items[*position] : NULL;
}

KeelAsset *keel_batch_find(const KeelAssetBatch *batch, const KeelType *family, KeelName id) {
    const KeelAssetEntry *entry = find_entry(batch, family, id);
    return entry ? entry->asset : NULL;
}

KeelAssetEntry *keel_batch_entry_of(const KeelAssetBatch *batch, const void *object) {
    const KeelAsset *asset = keel_object_cast(object, KeelAsset);
    KeelAssetEntry *entry =
        asset ? find_entry(batch, keel_asset_family(keel_object_type(asset)), asset->id) : NULL;
    return entry && entry->asset == asset ? entry : NULL;
}

void keel_batch_set_subject(KeelReader *reader, const KeelAssetEntry *entry) {
    bool has_id = entry && !keel_name_is_none(entry->asset->id);
    reader->report.subject_kind = has_id ? keel_object_type(entry->asset)->name : NULL;
    reader->report.subject = has_id ? keel_node_member(entry->node, "id")->text : NULL;
}

static const KeelType *read_class(KeelReader *reader, const KeelNode *node) {
    const KeelNode *type_node = keel_node_member(node, KEEL_TYPE_KEY);
    if (!type_node) {
        keel_report(&reader->report, KEEL_ERROR_INVALID, keel_node_place(node),
                    "this asset needs a \"$type\", the name of its class");
        return NULL;
    }
    const KeelType *type = keel_lookup_type_at(reader, type_node, KEEL_TYPE(KeelAsset));
    if (type && (type->flags & KEEL_TYPE_ABSTRACT)) {
        keel_report(&reader->report, KEEL_ERROR_TYPE, keel_node_place(type_node),
                    "%s is abstract; name a class that derives from it", type->name);
        return NULL;
    }
    return type;
}

// None after an error.
static KeelName read_id(KeelReader *reader, const KeelNode *node) {
    KeelName id = {0};
    const KeelNode *id_node = keel_node_member(node, "id");
    if (!id_node) {
        keel_report(&reader->report, KEEL_ERROR_INVALID, keel_node_place(node),
                    "this asset needs an \"id\"");
    } else if (keel_read_name(reader, id_node, &id) && keel_name_is_none(id)) {
        keel_report(&reader->report, KEEL_ERROR_INVALID, keel_node_place(id_node),
                    "an id cannot be empty");
    }
    return id;
}

// Gives the id to the entry that is about to be added.
static bool claim_id(KeelReader *reader, const KeelNode *node, const KeelType *family,
                     KeelName id) {
    KeelAssetBatch *batch = reader->batch;
    const KeelNode *id_node = keel_node_member(node, "id");
    const KeelAssetEntry *first = find_entry(batch, family, id);
    if (first) {
        return keel_report_repeat(&reader->report, "id", id_node->text,
                                  keel_node_place(keel_node_member(first->node, "id")),
                                  keel_node_place(id_node));
    }
    if (keel_asset_count(reader->outer) > 0 &&
        keel_asset_find_type(reader->outer, family, id_node->text)) {
        return keel_report(&reader->report, KEEL_ERROR_DUPLICATE, keel_node_place(id_node),
                           "a %s with the id \"%s\" is already loaded", family->name,
                           id_node->text);
    }
    keel_map_add(&batch->positions, ((KeelBatchKey){family->id, id}),
                 (uint32_t)batch->entries.count);
    return true;
}

void keel_batch_declare(KeelReader *reader, const KeelNode *node) {
    if (node->kind != KEEL_NODE_OBJECT) {
        keel_report_mismatch(&reader->report, node,
                             "an asset: an object with a \"$type\" and an \"id\"");
        return;
    }
    const KeelType *type = read_class(reader, node);
    KeelName id = read_id(reader, node);
    bool has_id = !keel_name_is_none(id);
    if (!type || !keel_reader_spend(reader, node, 1, type->size)) {
        if (has_id) {
            keel_set_add(&reader->batch->untyped_ids, id);
        }
        return;
    }
    KeelAsset *former = keel_former_assets_claim(reader->batch->former, type, id);
    KeelAssetEntry entry = {
        .asset = former ? former : keel_object_new_or_panic(reader->outer, type),
        .node = node,
        .misdeclared = !has_id || !claim_id(reader, node, keel_asset_family(type), id),
        .untouched = !former,
    };
    entry.asset->id = id;
    entry.asset->is_content = true;
    keel_array_add(&reader->batch->entries, entry);
}

static void link_parent(KeelReader *reader, KeelAssetEntry *entry, const KeelNode *node) {
    const KeelType *type = keel_object_type(entry->asset);
    KeelAsset *parent = keel_read_asset_id(reader, node, keel_asset_family(type));
    if (parent && !keel_type_is_a(type, keel_object_type(parent))) {
        keel_report(&reader->report, KEEL_ERROR_TYPE, keel_node_place(node),
                    "the parent \"%s\" is a %s; it must be a %s or one of its base classes",
                    node->text, keel_object_type(parent)->name, type->name);
        parent = NULL;
    }
    entry->parent = parent;
    entry->parent_entry = keel_batch_entry_of(reader->batch, parent);
    entry->misdeclared |= !parent;
}

static void cut_cycle(KeelReader *reader, KeelAssetEntry *start) {
    KeelString chain = {0};
    size_t left_out = 0;
    const KeelAssetEntry *entry = start;
    do {
        if (chain.length < LONGEST_PRINTED_CYCLE) {
            keel_string_append_format(&chain, "%s -> ", keel_node_member(entry->node, "id")->text);
        } else {
            left_out++;
        }
        entry = entry->parent_entry;
    } while (entry != start);
    if (left_out > 0) {
        keel_string_append_format(&chain, "(%zu more) -> ", left_out);
    }
    keel_report(&reader->report, KEEL_ERROR_CYCLE,
                keel_node_place(keel_node_member(start->node, KEEL_PARENT_KEY)),
                "the parents form a cycle: %s%s; remove one \"parent\"", chain.chars,
                keel_node_member(start->node, "id")->text);
    keel_string_free(&chain);
    start->parent = NULL;
    start->parent_entry = NULL;
    start->misdeclared = true;
}

// Walks up from each asset, but never over one that an earlier walk has seen.
static void cut_cycles(KeelReader *reader) {
    KeelAssetEntry *entries = reader->batch->entries.items;
    size_t count = reader->batch->entries.count;
    size_t *seen_by = KEEL_NEW_ARRAY(size_t, count);
    for (size_t walk = 1; walk <= count; walk++) {
        KeelAssetEntry *entry = &entries[walk - 1];
        while (entry && seen_by[entry - entries] == 0) {
            seen_by[entry - entries] = walk;
            entry = entry->parent_entry;
        }
        if (entry && seen_by[entry - entries] == walk) {
            cut_cycle(reader, entry);
        }
    }
    keel_free(seen_by);
}

void keel_batch_link_parents(KeelReader *reader) {
    for (size_t i = 0; i < reader->batch->entries.count; i++) {
        KeelAssetEntry *entry = &reader->batch->entries.items[i];
        const KeelNode *node = keel_node_member(entry->node, KEEL_PARENT_KEY);
        if (node && node->kind != KEEL_NODE_NULL) {
            keel_batch_set_subject(reader, entry);
            link_parent(reader, entry, node);
        }
    }
    keel_batch_set_subject(reader, NULL);
    cut_cycles(reader);
}

void keel_batch_free(KeelAssetBatch *batch) {
    keel_array_free(&batch->entries);
    keel_map_free(&batch->positions);
    keel_set_free(&batch->untyped_ids);
    keel_array_free(&batch->stack);
}

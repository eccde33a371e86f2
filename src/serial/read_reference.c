// Reads what points at something that exists elsewhere: a type or an asset.
#include "serial/asset_batch.h"
#include "serial/lookup.h"

#include <keel/core/suggest.h>

bool keel_read_type_pointer(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    bool is_null = node->kind == KEEL_NODE_NULL;
    const KeelType *type = is_null ? NULL : keel_lookup_type_at(reader, node, slot.type->element);
    *(const KeelType **)slot.data = type;
    return is_null || type;
}

static void consider_asset(KeelSuggestion *suggestion, const KeelAsset *asset,
                           const KeelType *type) {
    if (keel_object_is_type(asset, type)) {
        keel_suggestion_consider(suggestion, keel_name_chars(asset->id));
    }
}

static KEEL_NO_INLINE void report_missing_asset(KeelReader *reader, const KeelNode *node,
                                                const KeelType *type) {
    if (keel_report_is_full(&reader->report)) {
        return;
    }
    KeelSuggestion suggestion = {.wanted = node->text};
    for (size_t i = 0; reader->outer && i < keel_asset_count(reader->outer); i++) {
        consider_asset(&suggestion, keel_asset_at(reader->outer, i), type);
    }
    for (size_t i = 0; reader->batch && i < reader->batch->entries.count; i++) {
        consider_asset(&suggestion, reader->batch->entries.items[i].asset, type);
    }
    keel_report(&reader->report, KEEL_ERROR_NOT_FOUND, keel_node_place(node),
                "there is no %s with the id \"%s\"%s", type->name, node->text,
                keel_suggestion_text(&suggestion));
}

void *keel_read_asset_id(KeelReader *reader, const KeelNode *node, const KeelType *type) {
    const char *id = keel_node_string(node);
    if (!id) {
        keel_report_mismatch(&reader->report, node, "an asset's id, in quotes");
        return NULL;
    }
    const KeelType *family = keel_asset_family(type);
    KeelName name = keel_name_find_from(id, node->count);
    KeelAsset *asset = reader->batch ? keel_batch_find(reader->batch, family, name) : NULL;
    if (!asset && reader->outer) {
        asset = keel_asset_find_type(reader->outer, family, id);
    }
    if (keel_object_is_type(asset, type)) {
        return asset;
    }
    if (asset) {
        keel_report(&reader->report, KEEL_ERROR_TYPE, keel_node_place(node),
                    "\"%s\" is a %s, but only a %s fits here", id, keel_object_type(asset)->name,
                    type->name);
    } else if (!reader->batch || !keel_set_contains(&reader->batch->untyped_ids, name)) {
        report_missing_asset(reader, node, type);
    }
    return NULL;
}

bool keel_read_asset_pointer(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    void **asset = slot.data;
    const KeelType *type = slot.type->element;
    *asset = NULL;
    if (node->kind == KEEL_NODE_NULL) {
        return true;
    }
    if (!keel_asset_family(type)) {
        return keel_report(&reader->report, KEEL_ERROR_TYPE, keel_node_place(node),
                           "no id can name a %s, so this can only be null; to write one inline, "
                           "mark the field KEEL_PROPERTY(instanced)",
                           type->name);
    }
    *asset = keel_read_asset_id(reader, node, type);
    return *asset != NULL;
}

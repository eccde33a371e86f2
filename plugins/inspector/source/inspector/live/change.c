#include "live/change.h"

#include "live/apply.h"

#include <keel/engine/tools.h>
#include <keel/object/heap.h>

static const KeelAsset *asset_around(const void *object) {
    const KeelAsset *asset = object ? keel_object_enclosing(object, KeelAsset) : NULL;
    return asset && asset != keel_class_default_type(asset, keel_object_type(asset)) ? asset : NULL;
}

bool change_is_of_asset(const Target *target) {
    return asset_around(target->object);
}

void change_announce(Request *request, const void *object) {
    if (asset_around(object)) {
        keel_engine_notify_assets_changed(request->engine);
    }
}

static bool apply_node(Request *request, const Target *target, const KeelNode *node, Access access,
                       KeelStrings *inverses) {
    Edit edit;
    if (!edit_read(request, node, &edit)) {
        return false;
    }
    bool ok = apply_edit(request, target, &edit, access, inverses);
    keel_array_free(&edit.path);
    return ok;
}

static bool restore(Request *request, const Target *target, const KeelStrings *edits,
                    KeelStrings *inverses) {
    bool ok = true;
    for (size_t i = edits->count; ok && i-- > 0;) {
        KeelDocument *document =
            keel_json_parse(edits->items[i].chars, edits->items[i].length, NULL, NULL);
        ok = apply_node(request, target, document ? keel_document_root(document) : NULL,
                        ACCESS_RESTORE, inverses);
        keel_document_free(document);
    }
    return ok;
}

// Elements may have moved, so what points into an asset must follow even now.
static bool roll_back(Request *request, const Target *target, KeelStrings *inverses) {
    KeelStrings unwanted = {0};
    restore(request, target, inverses, &unwanted);
    if (inverses->count > 0) {
        change_announce(request, target->object);
    }
    keel_strings_free(&unwanted);
    keel_strings_free(inverses);
    return false;
}

static KeelAssetProblems find_problems(const KeelAsset *asset) {
    KeelAssetProblems problems = {0};
    if (asset) {
        keel_asset_validate(asset, &problems);
    }
    return problems;
}

// The game trusts its assets, so it must never see one that its own checks refuse.
static bool check_asset(Request *request, const KeelAsset *asset, size_t known_problems) {
    KeelAssetProblems problems = find_problems(asset);
    bool ok = problems.list.count <= known_problems ||
              refuse(request, STATUS_UNFIT, "%s (at %s in \"%s\")",
                     keel_string_chars(&keel_array_last(&problems.list).cause),
                     keel_string_chars(&keel_array_last(&problems.list).path),
                     keel_name_chars(asset->id));
    keel_asset_problems_free(&problems);
    return ok;
}

bool change_apply(Request *request, const Target *target, const KeelNode *edits,
                  KeelStrings *inverses) {
    const KeelAsset *asset = asset_around(target->object);
    KeelAssetProblems problems = find_problems(asset);
    size_t known_problems = problems.list.count;
    keel_asset_problems_free(&problems);
    bool ok = true;
    for (uint32_t i = 0; ok && i < edits->count; i++) {
        ok = apply_node(request, target, &edits->items[i], ACCESS_WRITE, inverses);
    }
    if (!ok || !check_asset(request, asset, known_problems)) {
        return roll_back(request, target, inverses);
    }
    change_announce(request, target->object);
    return true;
}

bool change_revert(Request *request, const Target *target, KeelStrings *inverses) {
    KeelStrings opposite = {0};
    if (!restore(request, target, inverses, &opposite)) {
        return roll_back(request, target, &opposite);
    }
    keel_strings_free(inverses);
    *inverses = opposite;
    change_announce(request, target->object);
    return true;
}

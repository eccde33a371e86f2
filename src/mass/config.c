#include <keel/mass/config.h>

#include "mass/archetype.h"

static bool has_type(const KeelAny *fragments, size_t count, const KeelType *type) {
    for (size_t i = 0; i < count; i++) {
        if (fragments[i].type == type) {
            return true;
        }
    }
    return false;
}

void keel_fragments_validate(const KeelAny *fragments, size_t count, const char *path,
                             KeelAssetProblems *problems) {
    for (size_t i = 0; i < count; i++) {
        const KeelType *type = fragments[i].type;
        KeelString place = keel_string_format("%s[%zu]", path, i);
        if (!type) {
            keel_asset_problems_add(problems, place.chars,
                                    "a fragment cannot be null; give it a \"$type\" or remove it");
        } else if (!(type->flags & MEMBER_FLAGS)) {
            keel_asset_problems_add(
                problems, place.chars,
                "%s is neither a fragment nor a tag; mark it KEEL_STRUCT(fragment)", type->name);
        } else if (has_type(fragments, i, type)) {
            keel_asset_problems_add(problems, place.chars,
                                    "%s is listed twice, but an entity has one of each type",
                                    type->name);
        }
        keel_string_free(&place);
    }
}

KEEL_FUNCTION(override = keel_asset_validate, hidden)
static void keel_entity_config_validate(const KeelEntityConfig *config,
                                        KeelAssetProblems *problems) {
    keel_fragments_validate(config->fragments.items, config->fragments.count, "fragments",
                            problems);
    for (size_t i = 0; i < config->writable.count; i++) {
        const KeelType *type = config->writable.items[i];
        if (!type || !(type->flags & KEEL_TYPE_SHARED_FRAGMENT) ||
            !has_type(config->fragments.items, config->fragments.count, type)) {
            KeelString place = keel_string_format("writable[%zu]", i);
            keel_asset_problems_add(problems, place.chars,
                                    "%s is not a shared fragment listed in \"fragments\"",
                                    type ? type->name : "null");
            keel_string_free(&place);
        }
    }
}

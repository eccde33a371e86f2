#include "types.h"

KEEL_FUNCTION(override = keel_asset_validate)
static void creature_validate(const Creature *creature, KeelAssetProblems *problems) {
    if (creature->size == 13) {
        keel_asset_problems_add(problems, "size", "13 is unlucky");
    }
    for (size_t i = 0; i < creature->parts.count; i++) {
        const Life *life = keel_any_get(&creature->parts.items[i], Life);
        if (life && life->regrowth < 0) {
            KeelString path = keel_string_format("parts[%zu].regrowth", i);
            keel_asset_problems_add(problems, path.chars, "it would waste away");
            keel_string_free(&path);
        }
    }
    for (size_t i = 0; i < creature->tags.count; i++) {
        if (!keel_gameplay_tag_is_valid(creature->tags.items[i])) {
            keel_asset_problems_add(problems, "tags", "a tag is not registered");
        }
    }
}

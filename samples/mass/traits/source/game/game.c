/// A trait brings a feature's fragments and processors to the configs that list it. The configs, of
/// which one inherits from the other, are in `content/main.json`.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Height {
    int32_t metres;
} Height;

KEEL_STRUCT(fragment)
typedef struct Lift {
    int32_t metres;
} Lift;

KEEL_PROCESSOR(manual, serial)
static void rise(Height *height, const Lift *lift) {
    height->metres += lift->metres;
    printf("up by %d to %d\n", lift->metres, height->metres);
}

KEEL_CLASS()
typedef struct Floating {
    KeelTrait base;
    KEEL_PROPERTY(default = 1)
    int32_t lift;
} Floating;

KEEL_FUNCTION(override = keel_trait_build)
static void floating_build(const Floating *floating, KeelTraitBuilder *builder) {
    keel_trait_require(builder, Height);
    keel_trait_add(builder, Lift)->metres = floating->lift;
    keel_trait_add_processor(builder, "rise");
}

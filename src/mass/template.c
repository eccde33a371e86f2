// Builds a config with traits into a plain one, once for each world.
#include <keel/mass/entity.h>

#include "mass/trait_builder.h"
#include "mass/world_state.h"

static bool add_processors(KeelWorld *world, const KeelTraitBuilder *builder, KeelError *error) {
    World *state = world->state;
    size_t added_before = state->added.count;
    bool ok = true;
    for (size_t i = 0; ok && i < builder->processors.count; i++) {
        ok = keel_world_add_processor(
            world, keel_string_chars(&builder->processors.items[i].processor), error);
    }
    if (!ok && state->added.count > added_before) {
        state->added.count = added_before;
        keel_world_reschedule(state, NULL);
    }
    return ok;
}

static KeelEntityConfig *build(KeelWorld *world, const KeelEntityConfig *config, KeelError *error) {
    KeelTraitBuilder builder = keel_traits_build(config);
    keel_traits_finish(&builder);
    KeelEntityConfig *built = NULL;
    if (builder.problems.list.count > 0) {
        keel_fail(error, KEEL_ERROR_INVALID, "%s",
                  keel_string_chars(&builder.problems.list.items[0].cause));
    } else if (add_processors(world, &builder, error)) {
        // The class's default object may have lists of its own.
        built = keel_object_new(world, KeelEntityConfig);
        keel_value_destroy(KEEL_TYPE(KeelEntityConfig), built);
        keel_array_append(&built->fragments, builder.fragments.items, builder.fragments.count);
        keel_array_clear(&builder.fragments);
        keel_array_append(&built->writable, builder.writable.items, builder.writable.count);
    }
    keel_traits_free(&builder);
    return built;
}

const KeelEntityConfig *keel_world_template(KeelWorld *world, const KeelEntityConfig *config,
                                            KeelError *error) {
    keel_world_idle_state(world, "keel_world_template");
    KEEL_REQUIRE(config, "keel_world_template: the KeelEntityConfig is null");
    if (config->traits.count == 0) {
        return config;
    }
    KeelEntityConfig **known = keel_map_find(&world->templates, (KeelEntityConfig *)config);
    if (known) {
        return *known;
    }
    KeelError fault = {.code = KEEL_OK};
    KeelEntityConfig *built = build(world, config, &fault);
    if (built) {
        keel_map_add(&world->templates, (KeelEntityConfig *)config, built);
    } else {
        keel_fail_at(error, fault.code, (KeelPlace){fault.file, fault.line, fault.column},
                     "%s (in EntityConfig \"%s\")", fault.cause, keel_name_chars(config->base.id));
    }
    return built;
}

const KeelEntityConfig *keel_template_or_panic(KeelWorld *world, const KeelEntityConfig *config) {
    KeelError error;
    const KeelEntityConfig *built = keel_world_template(world, config, &error);
    KEEL_REQUIRE(built, "keel_entity_spawn: %s", error.cause);
    return built;
}

void keel_world_forget_templates(KeelWorld *world) {
    keel_world_idle_state(world, "keel_world_forget_templates");
    keel_map_clear(&world->templates);
}

#include "stage.h"

KeelEngine *engine;
KeelWorld *world;

int close_stage(void **state) {
    (void)state;
    keel_engine_destroy(engine);
    engine = NULL;
    return 0;
}

KeelEngine *try_stage(KeelEngineDesc desc, const char *content, KeelError *error) {
    close_stage(NULL);
    KeelString json = keel_string_format("[%s]", content);
    keel_string_replace(&json, "'", "\"");
    desc.project = test_folder();
    test_write(desc.project, "project.json", "{\"name\": \"stage\", \"position\": \"Position\"}");
    test_write(desc.project, "content/stage.json", json.chars);
    keel_string_free(&json);
    desc.tasks.threads = desc.tasks.threads ? desc.tasks.threads : 1;
    engine = keel_engine_create(&desc, error);
    world = engine ? keel_engine_world(engine) : NULL;
    return engine;
}

void open_stage(KeelEngineDesc desc, const char *content) {
    KeelError error;
    if (!try_stage(desc, content, &error)) {
        fail_msg("line %u: %s", error.line, error.cause);
    }
}

KeelEntity spawn_at(const char *config, float x) {
    const KeelEntityConfig *found = keel_asset_find(world, KeelEntityConfig, config);
    assert_non_null(found);
    return keel_entity_spawn(world, found, KEEL_VALUE(Position, x, 0));
}

KeelEntity watch_from(float x) {
    return keel_entity_create(world, KEEL_VALUE(Position, x, 0), KEEL_DEFAULT_VALUE(KeelViewpoint));
}

void step_with(KeelEntity entity, float x) {
    keel_entity_get(world, entity, Position)->x = x;
    assert_true(keel_engine_step(engine));
}

#include "mass/observers.h"

static bool concerns(const Step *observer, const Archetype *archetype, Trigger trigger,
                     const KeelType *type) {
    const Types *watched = &observer->triggers[trigger];
    return type ? keel_types_contain(watched, type) : keel_archetype_has_any(archetype, watched);
}

static void call(World *world, Step *observer, const Notice *notice, Rows rows) {
    if (observer->writes_shared && !keel_step_may_write(observer, rows.chunk)) {
        return;
    }
    void *arguments[KEEL_MAX_PARAMETERS];
    keel_step_bind(observer, rows.chunk, rows.first, arguments);
    for (size_t i = 0; notice->event && i < observer->arguments.count; i++) {
        const Argument *argument = &observer->arguments.items[i];
        if (argument->kind == KEEL_ARGUMENT_EVENT && argument->type == notice->type) {
            arguments[i] = (void *)notice->event;
        }
    }

    KeelLoopContext context = {.commands = world->reactions, .cause = notice->cause};
    size_t commands_before = world->reactions->targets.count;
    if (observer->uses_random || observer->uses_commands) {
        // The count of calls gives each of two hits in one frame its own numbers.
        uint64_t key = keel_hash_mix(keel_world_frame_key(world), world->observer_calls++);
        context.random_key = keel_hash_mix(key, observer->name_hash);
        if (commands_before == 0) {
            keel_command_buffer_begin(world->reactions, 0, (uint32_t)key);
        }
    }
    observer->loop(arguments, rows.count, &context);
    keel_step_mark(observer, rows.chunk, world->storage.clock);
    if (world->reactions->targets.count > commands_before) {
        world->last_reactor = observer;
    }
}

static void notify_without_entity(World *world, const Notice *notice) {
    const Phase *observers = &world->schedule->phases[OBSERVER_PHASE];
    for (size_t i = 0; i < observers->step_count; i++) {
        Step *observer = observers->steps[i];
        if (!observer->per_entity && !observer->dormant &&
            keel_types_contain(&observer->triggers[notice->trigger], notice->type)) {
            call(world, observer, notice, (Rows){.count = 1});
        }
    }
}

static void notify_of_rows(World *world, const Notice *notice, Rows rows) {
    Archetype *archetype = rows.chunk->archetype;
    keel_schedule_match(world->schedule, archetype);
    for (size_t i = 0; i < archetype->matches.observers.count; i++) {
        Step *observer = archetype->matches.observers.items[i];
        if (concerns(observer, archetype, notice->trigger, notice->type)) {
            call(world, observer, notice, rows);
        }
    }
}

void keel_observers_notify(World *world, const Notice *notice, Rows rows) {
    if (world->ended) {
        return;
    }
    world->activity = ACTIVITY_OBSERVING;
    if (rows.chunk) {
        notify_of_rows(world, notice, rows);
    } else {
        notify_without_entity(world, notice);
    }
    world->activity = ACTIVITY_IDLE;
}

bool keel_observers_watch(const World *world, Archetype *archetype, Trigger trigger,
                          const KeelType *type) {
    keel_schedule_match(world->schedule, archetype);
    for (size_t i = 0; i < archetype->matches.observers.count; i++) {
        if (concerns(archetype->matches.observers.items[i], archetype, trigger, type)) {
            return true;
        }
    }
    return false;
}

// The alarms of an image, and what its queries have seen and been signalled.
#include "mass/image.h"

/// By a name that is the same in every process.
typedef KEEL_MAP(KeelString, KeelQuery *) NamedQueries;

static bool remembers(const KeelQuery *query) {
    return query->changed.count > 0 || query->signals.count > 0;
}

/// What `input` and `present` have seen is no part of the game's state.
static bool belongs_to_frames(const KeelQuery *query) {
    uint32_t phase = query->owner ? query->owner->candidate.phase : OBSERVER_PHASE;
    return phase != KEEL_PHASE_INPUT && phase != KEEL_PHASE_PRESENT;
}

static KeelString describe(const KeelQuery *query) {
    if (query->owner) {
        return keel_string(query->owner->candidate.full_name);
    }
    KeelString text = keel_string("query");
    for (size_t i = 0; i < query->terms.count; i++) {
        keel_string_append_format(&text, " %s", query->terms.items[i].type->name);
    }
    for (size_t i = 0; i < query->signals.count; i++) {
        keel_string_append_format(&text, " %s", keel_name_chars(query->signals.items[i]));
    }
    keel_string_to_lower(&text); // A name keeps the case that its process saw first.
    return text;
}

static void add_named(NamedQueries *named, KeelQuery *query) {
    if (!remembers(query) || !belongs_to_frames(query)) {
        return;
    }
    KeelString name = describe(query);
    while (keel_map_contains(named, name)) {
        keel_string_append_char(&name, '+');
    }
    keel_map_add(named, name, query);
    keel_string_free(&name);
}

static int compare_ages(const void *left, const void *right) {
    uint64_t a = (*(KeelQuery *const *)left)->serial, b = (*(KeelQuery *const *)right)->serial;
    return (a > b) - (a < b);
}

static NamedQueries name_queries(const World *world) {
    NamedQueries named = {0};
    for (size_t i = 0; i < world->schedule->steps.count; i++) {
        const Queries *queries = &world->schedule->steps.items[i]->queries;
        for (size_t k = 0; k < queries->count; k++) {
            add_named(&named, queries->items[k]);
        }
    }
    KEEL_ARRAY(KeelQuery *) own = {0};
    for (size_t i = 0; i < world->queries.count; i++) {
        if (!world->queries.keys[i]->owner) {
            keel_array_add(&own, world->queries.keys[i]);
        }
    }
    keel_array_sort(&own, compare_ages);
    for (size_t i = 0; i < own.count; i++) {
        add_named(&named, own.items[i]);
    }
    keel_array_free(&own);
    return named;
}

static KeelImageQuery capture_query(const KeelString *name, const KeelQuery *query) {
    KeelImageQuery image = {.name = keel_string_copy(name), .last_run = query->last_run};
    for (size_t i = 0; i < query->inbox.count; i++) {
        Wakeup wakeup = query->inbox.items[i];
        for (uint64_t bits = wakeup.signals; bits; bits &= bits - 1) {
            KeelName signal = query->signals.items[__builtin_ctzll(bits)];
            keel_array_add(&image.inbox, (KeelImageSignal){wakeup.entity, signal, 0});
        }
    }
    return image;
}

void keel_image_capture_signals(KeelImageWorld *image, const World *world) {
    for (size_t i = 0; i < world->alarms.count; i++) {
        const AlarmList *due = &world->alarms.values[i];
        for (size_t k = 0; k < due->count; k++) {
            keel_array_add(&image->alarms,
                           (KeelImageSignal){due->items[k].entity, due->items[k].signal,
                                             world->alarms.keys[i]});
        }
    }
    NamedQueries named = name_queries(world);
    for (size_t i = 0; i < named.count; i++) {
        keel_array_add(&image->queries, capture_query(&named.keys[i], named.values[i]));
    }
    keel_map_free(&named);
}

static void fill_inbox(KeelQuery *query, const KeelImageQuery *image) {
    for (size_t i = 0; i < image->inbox.count; i++) {
        for (size_t bit = 0; bit < query->signals.count; bit++) {
            if (keel_name_equal(query->signals.items[bit], image->inbox.items[i].signal)) {
                keel_query_wake(query, (Wakeup){image->inbox.items[i].entity, UINT64_C(1) << bit});
            }
        }
    }
}

static void add_signals(const KeelImageWorld *image, World *world, bool sets_last_runs) {
    for (size_t i = 0; i < image->alarms.count; i++) {
        KeelImageSignal alarm = image->alarms.items[i];
        uint64_t frame = alarm.frame - image->frame + world->frame.number;
        AlarmList *due = keel_map_find_or_add(&world->alarms, frame);
        keel_array_add(due, (Alarm){alarm.entity, alarm.signal});
    }
    NamedQueries named = name_queries(world);
    for (size_t i = 0; i < image->queries.count; i++) {
        const KeelImageQuery *saved = &image->queries.items[i];
        KeelQuery **query = keel_map_find(&named, saved->name);
        if (query) {
            (*query)->last_run = sets_last_runs ? saved->last_run : (*query)->last_run;
            fill_inbox(*query, saved);
        }
    }
    keel_map_free(&named);
}

void keel_image_restore_signals(const KeelImageWorld *image, World *world) {
    keel_alarms_free(&world->alarms);
    // To a query that the image does not know, everything is new.
    for (size_t i = 0; i < world->queries.count; i++) {
        world->queries.keys[i]->last_run = 0;
        keel_array_clear(&world->queries.keys[i]->inbox);
    }
    add_signals(image, world, true);
}

void keel_image_merge_signals(const KeelImageWorld *image, World *world) {
    add_signals(image, world, false);
}

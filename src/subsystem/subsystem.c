#include <keel/core/map.h>
#include <keel/core/memory.h>
#include <keel/object/heap.h>
#include <keel/subsystem/subsystem.h>

typedef enum Stage {
    STAGE_WAITING,
    STAGE_LIVE, ///< From the start of its initialise hook to the end of its deinitialise hook.
    STAGE_ENDED,
} Stage;

typedef struct Member {
    KeelSubsystem *subsystem;
    Stage stage;
} Member;

typedef struct KeelSubsystemCollectionState {
    KEEL_ARRAY(Member) members;                  ///< In order of name.
    KEEL_ARRAY(size_t) initialized;              ///< Members, as their hooks returned.
    KEEL_MAP(const KeelType *, size_t) by_class; ///< Members, under their ancestors too.
    bool is_starting, is_ending;
} State;

KEEL_FUNCTION(override = keel_subsystem_should_create, hidden)
static bool keel_subsystem_create_by_default(const KeelSubsystem *subsystem,
                                             const KeelObject *owner) {
    (void)subsystem;
    (void)owner;
    return true;
}

/// The object that a class's subsystem is copied from, or null if it is to have none.
static const KeelSubsystem *choose_original(const KeelSubsystemsDesc *desc, const KeelType *type) {
    if ((type->flags & KEEL_TYPE_ABSTRACT) || !keel_heap_admits(desc->owner, type->registration)) {
        return NULL;
    }
    const KeelSubsystem *original = keel_class_default_type(desc->owner, type);
    if (!keel_subsystem_should_create(original, desc->owner)) {
        return NULL;
    }
    for (size_t i = 0; i < desc->template_count; i++) {
        if (desc->templates[i] && keel_object_type(desc->templates[i]) == type) {
            original = desc->templates[i];
        }
    }
    return original;
}

static void add_member(State *state, KeelSubsystem *subsystem) {
    size_t index = state->members.count;
    keel_array_add(&state->members, (Member){subsystem, STAGE_WAITING});
    const KeelType *type = keel_object_type(subsystem);
    keel_map_add(&state->by_class, type, index);
    for (type = type->parent; type && !keel_map_contains(&state->by_class, type);
         type = type->parent) {
        keel_map_add(&state->by_class, type, index);
    }
}

static void make_members(State *state, const KeelSubsystemsDesc *desc) {
    KeelTypeList classes = desc->children_only ? keel_type_list_children(desc->base)
                                               : keel_type_list_descendants(desc->base);
    for (size_t i = 0; i < classes.count; i++) {
        const KeelSubsystem *original = choose_original(desc, classes.items[i]);
        if (original) {
            add_member(state, keel_object_clone(desc->owner, original));
        }
    }
    keel_free(classes.items);
}

static void start_member(KeelSubsystemCollection *collection, size_t index) {
    State *state = collection->state;
    Member *member = &state->members.items[index];
    if (member->stage == STAGE_WAITING) {
        member->stage = STAGE_LIVE;
        keel_subsystem_initialize(member->subsystem, collection);
        keel_array_add(&state->initialized, index);
    }
}

void keel_subsystems_initialize(KeelSubsystemCollection *collection,
                                const KeelSubsystemsDesc *desc) {
    if (collection->state) {
        return;
    }
    KEEL_REQUIRE(desc->owner, "keel_subsystems_initialize: the owner is null");
    KEEL_REQUIRE(desc->base && keel_type_is_a(desc->base, KEEL_TYPE(KeelSubsystem)),
                 "keel_subsystems_initialize: the base %s does not derive from KeelSubsystem",
                 desc->base ? desc->base->name : "null");
    State *state = collection->state = KEEL_NEW(State);
    make_members(state, desc);
    state->is_starting = true;
    for (size_t i = 0; i < state->members.count; i++) {
        start_member(collection, i);
    }
    state->is_starting = false;
}

void keel_subsystems_deinitialize(KeelSubsystemCollection *collection) {
    State *state = collection->state;
    if (!state || state->is_ending) {
        return;
    }
    KEEL_REQUIRE(!state->is_starting,
                 "keel_subsystems_deinitialize: the collection is still being initialised");
    state->is_ending = true;
    for (; state->initialized.count > 0; state->initialized.count--) {
        Member *member = &state->members.items[keel_array_last(&state->initialized)];
        keel_subsystem_deinitialize(member->subsystem);
        member->stage = STAGE_ENDED;
    }
    keel_array_free(&state->members);
    keel_array_free(&state->initialized);
    keel_map_free(&state->by_class);
    keel_free(state);
    collection->state = NULL;
}

bool keel_subsystems_are_initialized(const KeelSubsystemCollection *collection) {
    return collection && collection->state;
}

static const size_t *find_member(const KeelSubsystemCollection *collection, const KeelType *type) {
    return keel_subsystems_are_initialized(collection)
               ? keel_map_find(&collection->state->by_class, type)
               : NULL;
}

void *keel_subsystems_get_type(const KeelSubsystemCollection *collection, const KeelType *type) {
    const size_t *index = find_member(collection, type);
    const Member *member = index ? &collection->state->members.items[*index] : NULL;
    return member && member->stage == STAGE_LIVE ? member->subsystem : NULL;
}

void *keel_subsystems_require_type(KeelSubsystemCollection *collection, const KeelType *type) {
    const size_t *index = find_member(collection, type);
    if (index && collection->state->is_starting) {
        start_member(collection, *index);
    }
    return keel_subsystems_get_type(collection, type);
}

size_t keel_subsystems_count(const KeelSubsystemCollection *collection) {
    return keel_subsystems_are_initialized(collection) ? collection->state->initialized.count : 0;
}

KeelSubsystem *keel_subsystems_at(const KeelSubsystemCollection *collection, size_t index) {
    keel_array_checked(index, keel_subsystems_count(collection), __func__);
    const State *state = collection->state;
    return state->members.items[state->initialized.items[index]].subsystem;
}

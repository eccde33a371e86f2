// The translators of the transform. They are classes because the position's type is the game's.
#include "positions.h"

#include <representation/actor.h>
#include <representation/translators.h>

/// Copies the transform in one direction.
KEEL_CLASS(abstract)
typedef struct KeelTransformTranslator {
    KeelProcessor base;
    KEEL_PROPERTY(ignore)
    KeelQuery *linked;
} KeelTransformTranslator;

static void translate(KeelTransformTranslator *translator, const KeelExecution *execution,
                      KeelViewFunction *copy) {
    KeelPositionLayout layout;
    if (positions_require(execution->world, translator->linked, "an actor's transform", &layout)) {
        keel_query_each(translator->linked, copy, &layout);
    }
}

/// For entities with `KeelTransformFromActor`.
KEEL_CLASS(default.group = "KeelFromActor")
typedef struct KeelTransformReader {
    KeelTransformTranslator base;
} KeelTransformReader;

KEEL_FUNCTION(override = keel_processor_configure, hidden)
static void keel_transform_reader_configure(KeelTransformReader *reader) {
    reader->base.linked =
        positions_query(reader, (KeelTerm){.access = KEEL_ACCESS_WRITE},
                        KEEL_TERMS(KEEL_READ(KeelActorLink), KEEL_WITH(KeelTransformFromActor),
                                   KEEL_OPTIONAL(KEEL_WRITE(KeelPose))));
}

static void copy_from_actors(void *context, const KeelView *view) {
    const KeelPositionLayout *layout = context;
    const KeelActorLink *links = keel_view_read(view, KeelActorLink);
    char *positions = keel_view_write_type(view, layout->type);
    KeelPose *poses = keel_view_write(view, KeelPose);
    for (size_t i = 0; i < view->count; i++) {
        const KeelTransform *transform = &links[i].actor->transform;
        keel_position_write(layout, positions + i * layout->type->size, transform->position);
        if (poses) {
            poses[i] = (KeelPose){transform->rotation, transform->scale};
        }
    }
}

KEEL_FUNCTION(override = keel_processor_execute, hidden)
static void keel_transform_reader_execute(KeelTransformReader *reader,
                                          const KeelExecution *execution) {
    translate(&reader->base, execution, copy_from_actors);
}

/// For entities with `KeelTransformToActor`.
KEEL_CLASS(default.phase = KEEL_PHASE_FRAME_END, default.group = "KeelToActor")
typedef struct KeelTransformWriter {
    KeelTransformTranslator base;
} KeelTransformWriter;

KEEL_FUNCTION(override = keel_processor_configure, hidden)
static void keel_transform_writer_configure(KeelTransformWriter *writer) {
    writer->base.linked = positions_query(
        writer, (KeelTerm){.access = KEEL_ACCESS_READ},
        KEEL_TERMS(KEEL_WRITE(KeelActorLink), KEEL_WITH(KeelTransformToActor),
                   KEEL_OPTIONAL(KEEL_READ(KeelPose)), KEEL_OPTIONAL(KEEL_READ(KeelTint))));
}

static void copy_to_actors(void *layout, const KeelView *view) {
    const KeelActorLink *links = keel_view_write(view, KeelActorLink);
    const KeelPose *poses = keel_view_read(view, KeelPose);
    const KeelTint *tints = keel_view_read(view, KeelTint);
    Positions positions = positions_of(view, layout);
    for (size_t i = 0; i < view->count; i++) {
        KeelActor *actor = links[i].actor;
        actor->transform.position = position_at(&positions, i);
        if (poses) {
            actor->transform.rotation = poses[i].rotation;
            actor->transform.scale = poses[i].scale;
        }
        if (tints) {
            actor->tint = tints[i].color;
        }
    }
}

KEEL_FUNCTION(override = keel_processor_execute, hidden)
static void keel_transform_writer_execute(KeelTransformWriter *writer,
                                          const KeelExecution *execution) {
    translate(&writer->base, execution, copy_to_actors);
}

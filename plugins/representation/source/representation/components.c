#include <representation/components.h>

#include <keel/keel.h>

#include <math.h>

void *keel_actor_add_component_type(KeelActor *actor, const KeelType *type) {
    KEEL_REQUIRE(type && keel_type_is_a(type, KEEL_TYPE(KeelActorComponent)),
                 "keel_actor_add_component: %s is not a KeelActorComponent",
                 type ? type->name : "null");
    KeelActorComponent *component = keel_object_new_or_panic(actor, type);
    keel_array_add(&actor->components, component);
    return component;
}

void *keel_actor_component_type(const KeelActor *actor, const KeelType *type) {
    for (size_t i = 0; i < actor->components.count; i++) {
        if (keel_object_is_type(actor->components.items[i], type)) {
            return actor->components.items[i];
        }
    }
    return NULL;
}

KEEL_FUNCTION(override = keel_actor_tick, hidden)
static void keel_actor_tick_components(KeelActor *actor, const KeelFrame *frame) {
    for (size_t i = 0; i < actor->components.count && actor->enabled; i++) {
        if (keel_object_is_valid(actor->components.items[i])) {
            keel_actor_component_tick(actor->components.items[i], frame);
        }
    }
}

KEEL_FUNCTION(override = keel_actor_draw, hidden)
static void keel_actor_draw_components(const KeelActor *actor, KeelCanvas *canvas,
                                       const KeelTransform *at) {
    for (size_t i = 0; i < actor->components.count; i++) {
        if (keel_object_is_valid(actor->components.items[i])) {
            keel_actor_component_draw(actor->components.items[i], canvas, at);
        }
    }
}

KEEL_FUNCTION(override = keel_actor_component_draw, hidden)
static void keel_shape_component_draw(const KeelShapeComponent *part, KeelCanvas *canvas,
                                      const KeelTransform *at) {
    float cosine = cosf(at->rotation) * at->scale, sine = sinf(at->rotation) * at->scale;
    keel_canvas_figure(
        canvas, &(KeelFigure){.shape = part->shape,
                              .x = at->position.x + part->x * cosine - part->y * sine,
                              .y = at->position.y + part->x * sine + part->y * cosine,
                              .width = part->width * at->scale,
                              .height = part->height * at->scale,
                              .rotation = at->rotation + part->rotation,
                              .color = part->tinted ? keel_actor_of(part)->tint : part->color,
                              .layer = part->layer});
}

KEEL_FUNCTION(override = keel_actor_component_draw, hidden)
static void keel_label_component_draw(const KeelLabelComponent *label, KeelCanvas *canvas,
                                      const KeelTransform *at) {
    KeelTextStyle style = {.x = at->position.x + label->x * at->scale,
                           .y = at->position.y + label->y * at->scale,
                           .size = label->size,
                           .color = label->color};
    keel_canvas_text(canvas, &style, "%s", keel_string_chars(&label->text));
}

#include "zoo.h"

KEEL_REFLECT(Wrap)

KEEL_FUNCTION(override = animal_speak)
static KeelString animal_speak_plainly(const Animal *animal, const char *listener, int times) {
    KeelString speech = KEEL_SUPER(animal_speak_plainly)(animal, listener, times);
    keel_string_append_format(&speech, "%s x%d", listener, times);
    return speech;
}

KeelString bird_speak(const Bird *bird, const char *listener, int times) {
    KeelString speech = KEEL_SUPER(bird_speak)(bird, listener, times + 1);
    keel_string_append(&speech, ", tweet");
    return speech;
}

double trail_sum(Trail trail, const Vector2 *scale, int *visited, const Unmarked *extra) {
    double sum = extra ? extra->value : 0;
    for (size_t i = 0; i < trail.count; i++) {
        sum += trail.items[i].x * scale->x + trail.items[i].y * scale->y;
        ++*visited;
    }
    return sum;
}

// The one way from a window into the simulation, for the viewpoints that ask for it.
#include <representation/canvas.h>
#include <representation/lod.h>

KEEL_PROCESSOR(phase = input)
static void keel_follow_camera(KeelViewpoint *viewpoint, const KeelCanvas *canvas) {
    if (viewpoint->follows_camera && canvas->height > 0 && canvas->span > 0) {
        viewpoint->position = (KeelPoint){canvas->center.x, canvas->center.y, canvas->span / 2};
        viewpoint->width = canvas->span * (float)canvas->width / (float)canvas->height;
        viewpoint->height = canvas->span;
    }
}

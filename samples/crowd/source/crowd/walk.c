// What happens in each frame. A processor's parameters are its query: const reads, the rest writes.
#include "crowd.h"

#include <math.h>

static double distance_between(Position a, Position b) {
    double x = b.x - a.x, y = b.y - a.y;
    return sqrt(x * x + y * y);
}

Position middle_of(KeelCell cell) {
    return (Position){(float)cell.x + 0.5F, (float)cell.y + 0.5F};
}

void step_to(Position *position, Walker *walker, Position next) {
    walker->distance += distance_between(*position, next);
    *position = next;
}

void follow(const Route *route, Position *position, Walker *walker, double stride) {
    for (; walker->reached < route->path.points.count; walker->reached++) {
        Position target = middle_of(route->path.points.items[walker->reached]);
        double gap = distance_between(*position, target);
        if (gap > stride) {
            float share = (float)(stride / gap);
            step_to(position, walker,
                    (Position){position->x + (target.x - position->x) * share,
                               position->y + (target.y - position->y) * share});
            return;
        }
        step_to(position, walker, target);
        stride -= gap;
    }
}

// Each agent has its own random stream, so the result is the same on any number of threads.
KEEL_OBSERVER(add = Walker)
static void set_off(Walker *walker, KeelRandom *random, Crowd *crowd) {
    walker->speed *= keel_random_range(random, 0.75F, 1.25F);
    crowd->walking++;
}

// This writes only its own agent, so Keel spreads it over all threads.
KEEL_PROCESSOR(without = Body)
static void walk(Position *position, Walker *walker, const Route *route, const KeelFrame *frame) {
    follow(route, position, walker, walker->speed * frame->delta);
}

KEEL_PROCESSOR(after = walk)
static void arrive(KeelEntity agent, const Walker *walker, const Route *route,
                   KeelCommands *commands) {
    if (walker->reached == route->path.points.count) {
        keel_commands_destroy(commands, agent);
    }
}

// This writes a subsystem, so Keel keeps it on one thread. It needs no lock.
KEEL_PROCESSOR(after = arrive)
static void leave_footprint(const Position *position, City *city) {
    KeelCell cell = {(int32_t)position->x, (int32_t)position->y};
    keel_array_at(&city->footprints, keel_grid_index(&city->grid, cell))++;
}

// An agent leaves when it has arrived, or when the world ends before that.
KEEL_OBSERVER(remove = Walker)
static void leave(KeelEntity agent, const Walker *walker, const Route *route, KeelCause cause,
                  Crowd *crowd) {
    crowd->walking--;
    crowd->arrived += cause == KEEL_CAUSE_GAMEPLAY;
    keel_exact_sum_add(&crowd->distance, walker->distance);
    Row *row = &keel_array_at(&crowd->rows, route->row);
    if (keel_entity_equal(agent, row->first_agent)) {
        row->distance = walker->distance;
    }
}

KEEL_FUNCTION(override = keel_world_subsystem_tick)
static void crowd_tick(Crowd *crowd, const KeelFrame *frame) {
    if (crowd->walking == 0) {
        keel_engine_quit(keel_engine_of(crowd));
    } else if (frame->number % 120 == 119) {
        keel_log(KEEL_LOG_INFO, "%4.0f s: %d walking, %d arrived", frame->time, crowd->walking,
                 crowd->arrived);
    }
}

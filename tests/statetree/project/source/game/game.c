// With REWORKED, the task and its data have other layouts, and it links another fragment.
#include <keel/keel.h>
#include <statetree.h>

KEEL_STRUCT(fragment)
typedef struct Cart {
    int32_t ore;
} Cart;

KEEL_STRUCT(fragment)
typedef struct Lamp {
    int32_t soot;
} Lamp;

#ifdef REWORKED

KEEL_STRUCT()
typedef struct DigData {
    KEEL_PROPERTY(default = "seam")
    KeelString place;
    KEEL_PROPERTY(was = dug)
    double depth;
    int32_t wanted;
} DigData;

KEEL_CLASS(meta.write = "Lamp Cart", default.every_frame = true)
typedef struct Dig {
    KeelTreeTask base;
    KEEL_PROPERTY(default = 2)
    int64_t rate;
    DigData data;
} Dig;

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus dig_tick(const Dig *dig, KeelTreeContext *context) {
    DigData *data = keel_tree_data(context, DigData);
    keel_tree_write(context, Cart)->ore += 100;
    keel_tree_write(context, Lamp)->soot++;
    data->depth += (double)dig->rate;
    return data->depth >= data->wanted ? KEEL_TREE_SUCCEEDED : KEEL_TREE_RUNNING;
}

#else

KEEL_STRUCT()
typedef struct DigData {
    int32_t wanted, dug;
} DigData;

KEEL_CLASS(meta.write = Cart, default.every_frame = true)
typedef struct Dig {
    KeelTreeTask base;
    DigData data;
} Dig;

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus dig_tick(const Dig *dig, KeelTreeContext *context) {
    (void)dig;
    DigData *data = keel_tree_data(context, DigData);
    keel_tree_write(context, Cart)->ore++;
    return ++data->dug >= data->wanted ? KEEL_TREE_SUCCEEDED : KEEL_TREE_RUNNING;
}

#endif

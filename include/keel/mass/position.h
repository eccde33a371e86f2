/// Reads and writes the game's own position fragment, for code that does not know its type.
#pragma once

#include <keel/reflect/markers.h>
#include <keel/reflect/type.h>

KEEL_BEGIN_DECLARATIONS

/// A place in the world. Where the position fragment has no `z`, it is ignored.
KEEL_STRUCT()
typedef struct KeelPoint {
    float x, y, z;
} KeelPoint;

/// Where a position fragment keeps its coordinates.
typedef struct KeelPositionLayout {
    const KeelType *type;
    size_t x, y, z; ///< Offsets.
    bool has_z;
} KeelPositionLayout;

/// Finds the floats `x`, `y` and, if there is one, `z`: in the fragment or else, at any depth, in
/// its first field. `type` is usually `keel_world_position_type`. Any thread.
///
/// If it is null or has no such fields, this returns false and fills `error`, which may be null.
KEEL_API bool keel_position_layout(const KeelType *type, KeelPositionLayout *layout,
                                   KeelError *error);

/// The coordinates of a position fragment. Any thread.
KEEL_INLINE KeelPoint keel_position_read(const KeelPositionLayout *layout, const void *fragment) {
    const char *bytes = (const char *)fragment;
    KeelPoint point = {0, 0, 0};
    __builtin_memcpy(&point.x, bytes + layout->x, sizeof(float));
    __builtin_memcpy(&point.y, bytes + layout->y, sizeof(float));
    if (layout->has_z) {
        __builtin_memcpy(&point.z, bytes + layout->z, sizeof(float));
    }
    return point;
}

/// Sets the coordinates of a position fragment, and leaves its other fields. Any thread.
KEEL_INLINE void keel_position_write(const KeelPositionLayout *layout, void *fragment,
                                     KeelPoint point) {
    char *bytes = (char *)fragment;
    __builtin_memcpy(bytes + layout->x, &point.x, sizeof(float));
    __builtin_memcpy(bytes + layout->y, &point.y, sizeof(float));
    if (layout->has_z) {
        __builtin_memcpy(bytes + layout->z, &point.z, sizeof(float));
    }
}

KEEL_END_DECLARATIONS

#include <keel/mass/position.gen.h>

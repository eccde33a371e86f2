#include <keel/mass/position.h>

static bool is_float(const KeelProperty *property) {
    return property && property->type->kind == KEEL_KIND_FLOAT;
}

bool keel_position_layout(const KeelType *type, KeelPositionLayout *layout, KeelError *error) {
    if (!type) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND,
                         "no fragment is the position; name one as \"position\" in project.json, "
                         "or in KeelWorldDesc.position");
    }
    if (!(type->flags & KEEL_TYPE_FRAGMENT)) {
        return keel_fail(error, KEEL_ERROR_TYPE,
                         "the position, %s, is not a fragment; mark it KEEL_STRUCT(fragment)",
                         type->name);
    }
    size_t offset = 0;
    for (const KeelType *part = type; part->kind == KEEL_KIND_STRUCT && part->property_count > 0;
         part = part->properties[0].type) {
        const KeelProperty *x = keel_type_find_property(part, "x");
        const KeelProperty *y = keel_type_find_property(part, "y");
        const KeelProperty *z = keel_type_find_property(part, "z");
        if (is_float(x) && is_float(y) && (!z || is_float(z))) {
            *layout = (KeelPositionLayout){type, offset + x->offset, offset + y->offset,
                                           z ? offset + z->offset : 0, z != NULL};
            return true;
        }
        offset += part->properties[0].offset;
    }
    return keel_fail(error, KEEL_ERROR_TYPE,
                     "the position, %s, needs the fields \"float x, y\" or \"float x, y, z\", "
                     "itself or in its first field",
                     type->name);
}

#include "values/callable.h"

#include <keel/engine/engine.h>

// Ignored fields are not listed, but leave a gap that is too wide for padding. They are mostly
// pointers that only C can fill in, and that the function would follow.
static bool has_ignored_part(const KeelType *type) {
    size_t end = 0;
    for (size_t i = 0; type->kind == KEEL_KIND_STRUCT && i <= type->property_count; i++) {
        const KeelProperty *next = i < type->property_count ? &type->properties[i] : NULL;
        if ((next ? next->offset : type->size) - end >= type->alignment) {
            return true;
        }
        end = next ? next->offset + next->type->size : end;
    }
    return false;
}

bool callable_is_offered(const KeelFunction *function) {
    bool is_offered = !(function->flags & KEEL_FUNCTION_HIDDEN) &&
                      (function->role == KEEL_ROLE_PLAIN || function->role == KEEL_ROLE_VIRTUAL);
    for (size_t i = 0; is_offered && i < function->parameter_count; i++) {
        const KeelType *type = function->parameters[i].type;
        is_offered = type && type->size > 0 && !has_ignored_part(type);
    }
    return is_offered;
}

bool callable_is_supplied(const KeelParameter *parameter) {
    return parameter->type == KEEL_TYPE(KeelWorld) || parameter->type == KEEL_TYPE(KeelEngine);
}

bool callable_has_receiver(const KeelFunction *function) {
    return function->receiver && !callable_is_supplied(&function->parameters[0]);
}

const KeelType *callable_argument_type(const KeelParameter *parameter) {
    if (parameter->type->kind != KEEL_KIND_CLASS) {
        return parameter->type;
    }
    KeelString spelling = keel_string_format("%s *", parameter->type->name);
    const KeelType *pointer = keel_type_declare(spelling.chars);
    keel_string_free(&spelling);
    return pointer;
}

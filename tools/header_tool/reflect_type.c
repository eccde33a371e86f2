#include "reader.h"

static ReflectedType refuse(const char *why_not) {
    return (ReflectedType){.why_not = why_not};
}

static ReflectedType reflect_number(KeelTypeKind kind, const char *name) {
    return (ReflectedType){.name = name, .kind = kind, .number = name};
}

static ReflectedType reflect_integer(CXType type, bool is_signed) {
    long long size = clang_Type_getSizeOf(type);
    unsigned doublings = (unsigned)__builtin_ctzll((unsigned long long)size);
    return reflect_number((is_signed ? KEEL_KIND_INT8 : KEEL_KIND_UINT8) + doublings,
                          text_format("%sint%lld_t", is_signed ? "" : "u", size * 8));
}

static ReflectedType reflect_pointer(Reader *reader, CXType type) {
    CXType target = type_pointee(type);
    if (type_has_tag(target, "KeelType")) {
        return (ReflectedType){.name = "const KeelType *", .kind = KEEL_KIND_TYPE_POINTER};
    }
    const KnownType *known = known_type_of(reader, target);
    if (known && known->kind == KEEL_KIND_CLASS) {
        return (ReflectedType){.name = text_format("%s *", known->name),
                               .kind = KEEL_KIND_OBJECT_POINTER,
                               .points_to_objects = true};
    }
    long long size = clang_Type_getSizeOf(target);
    const char *hint = "";
    if (text_ends_with(type_spelling(target), "char")) {
        hint = "; use KeelString or KeelName";
    } else if (size == CXTypeLayoutError_Incomplete && !known &&
               type_declaration(target).kind == CXCursor_StructDecl) {
        hint = "; if it points to a class, include the header that marks it";
    }
    return refuse(text_format("%s is a raw pointer%s", type_spelling(type), hint));
}

static ReflectedType reflect_fixed_array(Reader *reader, CXType type) {
    KeelString lengths = {0};
    for (; type.kind == CXType_ConstantArray; type = clang_getArrayElementType(type)) {
        if (clang_getArraySize(type) == 0) {
            return refuse("the array has no elements");
        }
        keel_string_append_format(&lengths, "[%lld]", clang_getArraySize(type));
    }
    ReflectedType array = reflect_type(reader, type);
    if (array.name) {
        array.name = text_format("%s%s", array.name, lengths.chars);
        array.kind = KEEL_KIND_FIXED_ARRAY;
    }
    return array;
}

/// Whether equal values have equal bytes: no padding, and nothing owned.
static bool is_plain_bytes(Reader *reader, CXType type) {
    type = clang_getCanonicalType(type);
    switch (reflect_type(reader, type).kind) {
    case KEEL_KIND_STRING:
    case KEEL_KIND_TEXT:
    case KEEL_KIND_ANY:
    case KEEL_KIND_ARRAY:
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        return false;
    case KEEL_KIND_FIXED_ARRAY:
        return is_plain_bytes(reader, clang_getArrayElementType(type));
    case KEEL_KIND_STRUCT:
        break;
    default:
        return true;
    }
    Cursors fields = cursor_members(type_declaration(type));
    long long size = 0;
    for (size_t i = 0; i < fields.count; i++) {
        CXType field = clang_getCursorType(fields.items[i]);
        size += clang_Type_getSizeOf(field);
        if (!is_plain_bytes(reader, field)) {
            return false;
        }
    }
    return size == clang_Type_getSizeOf(type);
}

static ReflectedType reflect_key(Reader *reader, CXType type) {
    // A struct may hold a set of itself, which must not be followed for ever.
    static bool checking;
    ReflectedType key = reflect_type(reader, type);
    if (!key.name || key.kind == KEEL_KIND_STRING || checking) {
        return key;
    }
    checking = true;
    bool plain = is_plain_bytes(reader, type);
    checking = false;
    return plain ? key
                 : refuse(text_format("keys are compared by their bytes, and %s has padding or "
                                      "owns memory; choose another key",
                                      key.name));
}

static CXType target_of(CXCursor pointer_field) {
    return type_pointee(clang_getCursorType(pointer_field));
}

/// The names of the fields, if one of Keel's macros made the struct; otherwise "".
static const char *container_shape(Reader *reader, CXCursor declaration, const Cursors *fields) {
    Span span = cursor_span(declaration);
    if (!span.file ||
        !text_starts_with(source_text_at(source_file(reader->source, span.file), span.start),
                          "KEEL_")) {
        return "";
    }
    KeelString shape = {0};
    for (size_t i = 0; i < fields->count; i++) {
        keel_string_append_format(&shape, "%s%s", i ? " " : "", cursor_name(fields->items[i]));
    }
    return keel_string_chars(&shape);
}

static ReflectedType contain(ReflectedType element, KeelTypeKind kind, const char *opening) {
    if (element.name) {
        element.name = text_format("%s%s)", opening, element.name);
        element.kind = kind;
        element.number = kind == KEEL_KIND_ARRAY ? element.number : NULL;
    }
    return element;
}

/// The name of a delegate's event or result, or null. An event may be an object.
static const char *signature_part(Reader *reader, CXCursor field) {
    const KnownType *known = known_type_of(reader, target_of(field));
    return known ? known->name : reflect_type(reader, target_of(field)).name;
}

/// Gives neither a name nor a reason if the type is no container.
static ReflectedType reflect_container(Reader *reader, CXCursor declaration) {
    Cursors fields = cursor_members(declaration);
    const char *shape = container_shape(reader, declaration, &fields);
    if (fields.count < 2) {
        return refuse(NULL);
    }
    if (text_equal(shape, "delegate event result")) {
        return (ReflectedType){.name = "KeelDelegate",
                               .kind = KEEL_KIND_STRUCT,
                               .event = signature_part(reader, fields.items[1]),
                               .result = signature_part(reader, fields.items[2])};
    }
    if (text_equal(shape, "multicast event")) {
        return (ReflectedType){.name = "KeelMulticast",
                               .kind = KEEL_KIND_STRUCT,
                               .event = signature_part(reader, fields.items[1])};
    }
    CXType first = target_of(fields.items[0]);
    CXType second = target_of(fields.items[1]);
    if (text_equal(shape, "items count capacity")) {
        return contain(reflect_type(reader, first), KEEL_KIND_ARRAY, "KEEL_ARRAY(");
    }
    if (text_equal(shape, "keys no_values count index")) {
        return contain(reflect_key(reader, first), KEEL_KIND_SET, "KEEL_SET(");
    }
    if (text_equal(shape, "keys values count index")) {
        ReflectedType key = reflect_key(reader, first);
        return !key.name ? key
                         : contain(reflect_type(reader, second), KEEL_KIND_MAP,
                                   text_format("KEEL_MAP(%s, ", key.name));
    }
    if (text_equal(shape, "type base_class")) {
        const KnownType *base = known_type_of(reader, second);
        if (!base || base->kind != KEEL_KIND_CLASS) {
            return refuse(
                text_format("%s is not a class; mark it KEEL_CLASS()", type_spelling(second)));
        }
        return contain((ReflectedType){.name = base->name}, KEEL_KIND_TYPE_POINTER,
                       "KEEL_SUBCLASS_OF(");
    }
    return refuse(NULL);
}

ReflectedType reflect_built_in(const char *name) {
    static const ReflectedType built_in[] = {
        {.name = "KeelString", .kind = KEEL_KIND_STRING},
        {.name = "KeelName", .kind = KEEL_KIND_NAME},
        {.name = "KeelText", .kind = KEEL_KIND_TEXT},
        {.name = "KeelGameplayTag", .kind = KEEL_KIND_GAMEPLAY_TAG},
        {.name = "KeelEntity", .kind = KEEL_KIND_ENTITY},
        {.name = "KeelWeakObject", .kind = KEEL_KIND_WEAK_OBJECT},
        {.name = "KeelAny", .kind = KEEL_KIND_ANY},
    };
    for (size_t i = 0; i < KEEL_COUNT(built_in); i++) {
        if (text_equal(name, built_in[i].name)) {
            return built_in[i];
        }
    }
    return refuse(NULL);
}

static ReflectedType reflect_declared(Reader *reader, CXType type) {
    CXCursor declaration = type_declaration(type);
    ReflectedType built_in = reflect_built_in(cursor_name(declaration));
    if (built_in.name) {
        return built_in;
    }
    const KnownType *known = known_type_of(reader, type);
    if (known && known->kind == KEEL_KIND_CLASS) {
        return refuse(text_format("%s is a class, whose objects live on a heap; use %s *",
                                  known->name, known->name));
    }
    if (known && marker_option(known->marker, "tag")) {
        return refuse(text_format("%s is a tag, which has no value", known->name));
    }
    if (known) {
        return (ReflectedType){.name = known->name, .kind = known->kind};
    }
    ReflectedType container = reflect_container(reader, declaration);
    if (container.name || container.why_not) {
        return container;
    }
    if (declaration.kind == CXCursor_UnionDecl) {
        return refuse("it is a union; use KeelAny");
    }
    const char *marker = declaration.kind == CXCursor_EnumDecl ? "KEEL_ENUM" : "KEEL_STRUCT";
    if (clang_Cursor_isAnonymous(declaration)) {
        return refuse(text_format("its type has no name; declare that apart, with %s()", marker));
    }
    return refuse(
        text_format("%s is not marked; give it %s() or KEEL_REFLECT", type_spelling(type), marker));
}

ReflectedType reflect_type(Reader *reader, CXType type) {
    CXType canonical = clang_getCanonicalType(type);
    switch (canonical.kind) {
    case CXType_Bool:
        return (ReflectedType){.name = "bool", .kind = KEEL_KIND_BOOL};
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong:
        return reflect_integer(canonical, true);
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong:
        return reflect_integer(canonical, false);
    case CXType_Float:
        return reflect_number(KEEL_KIND_FLOAT, "float");
    case CXType_Double:
        return reflect_number(KEEL_KIND_DOUBLE, "double");
    case CXType_Pointer:
        return reflect_pointer(reader, type);
    case CXType_ConstantArray:
        return reflect_fixed_array(reader, canonical);
    case CXType_Record:
    case CXType_Enum:
        return reflect_declared(reader, type);
    default:
        return refuse(text_format("%s is not among the reflected types", type_spelling(type)));
    }
}

/// Short ways to write descriptors without the header tool.
#pragma once

#include <keel/reflect/register.h>

#define LIST(T, ...) ((const T[]){__VA_ARGS__})
#define COUNT(T, ...) (sizeof LIST(T, __VA_ARGS__) / sizeof(T))

#define FIELDS(...)                                                                                \
    .properties = LIST(KeelPropertyDesc, __VA_ARGS__),                                             \
    .property_count = COUNT(KeelPropertyDesc, __VA_ARGS__)
#define VALUES(...)                                                                                \
    .values = LIST(KeelEnumValue, __VA_ARGS__), .value_count = COUNT(KeelEnumValue, __VA_ARGS__)
#define PARAMETERS(...)                                                                            \
    .parameters = LIST(KeelParameterDesc, __VA_ARGS__),                                            \
    .parameter_count = COUNT(KeelParameterDesc, __VA_ARGS__)
#define TYPES(...)                                                                                 \
    .types = LIST(KeelTypeDesc, __VA_ARGS__), .type_count = COUNT(KeelTypeDesc, __VA_ARGS__)
#define FUNCTIONS(...)                                                                             \
    .functions = LIST(KeelFunctionDesc, __VA_ARGS__),                                              \
    .function_count = COUNT(KeelFunctionDesc, __VA_ARGS__)

#define FIELD(field, spelling, at) .name = field, .type = spelling, .offset = at
#define STRUCT(type, bytes) .name = type, .kind = KEEL_KIND_STRUCT, .size = bytes, .alignment = 8
#define ENUM(type, bytes) .name = type, .kind = KEEL_KIND_ENUM, .size = bytes, .alignment = bytes
#define CLASS(type, base, bytes)                                                                   \
    .name = type, .kind = KEEL_KIND_CLASS, .parent = base, .size = bytes, .alignment = 8

/// The initialiser of a module with one file.
#define MODULE(module, ...)                                                                        \
    {                                                                                              \
        .abi = KEEL_ABI, .name = module, .file_count = 1,                                          \
        .files = (const KeelDeclarations *const[]){&(const KeelDeclarations){__VA_ARGS__}},        \
    }

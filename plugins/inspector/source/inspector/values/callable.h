/// Which reflected functions the inspector offers, and what a caller gives them.
#pragma once

#include <keel/reflect/function.h>

/// It is not hidden, is neither a hook nor an override, and a client can give all its arguments.
bool callable_is_offered(const KeelFunction *function);

/// Whether the server fills the parameter in: it is the world or the engine.
bool callable_is_supplied(const KeelParameter *parameter);

/// Whether the first parameter is an object that the caller names as the target.
bool callable_has_receiver(const KeelFunction *function);

/// The type of the value that a caller gives: for an object, a pointer to it.
const KeelType *callable_argument_type(const KeelParameter *parameter);

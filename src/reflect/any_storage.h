/// Where the value of a `KeelAny` lies: in a block of its own, or in one that it shares.
#pragma once

#include <keel/reflect/any.h>

/// Gives up the storage of a value that has been destroyed or moved.
void keel_any_release_storage(void *data);

/// Whether one of the values lies in a shared block. It does not look at their types.
bool keel_any_has_packed(const KeelAny *items, size_t count);

/// Turns bitwise copies into deep ones, which are packed.
void keel_any_deepen_packed(KeelAny *items, size_t count);

/// Turns a value from the API's spelling into that of content.
#pragma once

#include "values/edit.h"

/// The name by which content calls a type: without `Keel`, unless that would mean another.
const char *content_type_name(const KeelType *type);

/// `node` as content would write it in `slot`, for the caller to free. What merely does not fit is
/// left for the loader to report; a field that `access` forbids is refused.
KeelDocument *content_spell(Request *request, Slot slot, const KeelNode *node, Access access);

/// The key that stands for `node` in a map that is written as an object; null if none can.
const char *content_key(const KeelNode *node);

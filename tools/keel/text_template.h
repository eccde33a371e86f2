/// `keel text extract`: writes the `.pot` file that translators start from.
#pragma once

#include "build.h"

/// It logs what went wrong, and then leaves an earlier template as it was.
bool text_template_write(const Options *options, const BuiltProject *built);

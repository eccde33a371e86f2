/// What Keel and its peers share in the rows that save, load and roll back.
#pragma once

#include "rows/marked/bodies.h"

#include <keel/core/string.h>

#define ROLLBACK_ENTITIES 100000

/// The rollbacks in one timed run.
#define ROLLBACKS 10

KEEL_BEGIN_DECLARATIONS

/// A JSON save of a million movers. It is made once.
const KeelString *saves_json(void);

KEEL_END_DECLARATIONS

/// All of the items plugin.
#pragma once

#include <items/capabilities.h>
#include <items/database.h>
#include <items/standard_effects.h>

/// All of the items plugin.
#pragma once

#include <items/capabilities.h>
#include <items/command.h>
#include <items/crafting.h>
#include <items/standard_effects.h>

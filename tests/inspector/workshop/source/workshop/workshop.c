#include "workshop.h"

/// Raises the heat, and gives what it is then.
KEEL_FUNCTION()
static float forge_stoke(Forge *forge, float degrees) {
    forge->heat += degrees;
    keel_log(KEEL_LOG_INFO, "the forge is <b>hot</b>");
    return forge->heat;
}

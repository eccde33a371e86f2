/// The Lua that both sides of the rows `lua_call` and `lua_field` run, and the sizes of all three.
#pragma once

#define SCRIPT_CALLS 200000
#define SCRIPT_WRITES 100000
#define SCRIPT_ENTITIES 100000

/// It follows a line that sets the locals `add` and `character`.
#define SCRIPT_LOOPS                                                                               \
    "function call(count)\n"                                                                       \
    "  local add, sum = add, 0.0\n"                                                                \
    "  for i = 1, count do sum = add(sum, 0.5) end\n"                                              \
    "  return sum\n"                                                                               \
    "end\n"                                                                                        \
    "function field(count)\n"                                                                      \
    "  local character = character\n"                                                              \
    "  character.speed = 0\n"                                                                      \
    "  for i = 1, count do character.speed = character.speed + 1 end\n"                            \
    "  return character.speed\n"                                                                   \
    "end\n"

/// What each side does to one entity.
#define SCRIPT_MOVE                                                                                \
    "position.x = position.x + velocity.x * 0.5\n"                                                 \
    "position.y = position.y + velocity.y * 0.5\n"                                                 \
    "position.z = position.z + velocity.z * 0.5\n"

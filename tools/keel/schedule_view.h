/// What `keel schedule` prints. Each function returns a string that the caller frees.
#pragma once

#include <keel/mass/schedule.h>

/// Entries of a schedule that lie together: the observers, a phase, a stage or a pass.
typedef struct Block {
    const KeelScheduled *begin, *end;
} Block;

typedef enum BlockKind {
    BLOCK_PHASE, ///< The observers count as one.
    BLOCK_STAGE,
    BLOCK_PASS,
} BlockKind;

/// Moves `block`, zeroed at first, to the next one of that kind inside `outer`; or returns false.
bool block_next(Block *block, BlockKind kind, Block outer);

/// The phase's name, or "observers". It is static.
const char *block_phase_name(Block phase);

/// Whether the stage has several passes.
bool block_is_side_by_side(Block stage);

/// Whether the pass is fused, which threads run it, and why.
KeelString block_describe_pass(Block pass);

/// Its group, what it reads and writes, and what it follows. It may be empty.
KeelString schedule_describe_entry(const KeelScheduled *entry);

/// An outline for a terminal.
KeelString schedule_text(const KeelSchedule *schedule);

/// A graph for Graphviz, with a box for each pass.
KeelString schedule_dot(const KeelSchedule *schedule);

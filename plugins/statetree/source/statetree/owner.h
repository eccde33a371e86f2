/// Runs a tree outside the processor, where what it links is looked up value by value.
#pragma once

#include "run.h"

/// Fills the columns and the position of a run. The entity's world is the context's; for a plain
/// object, give its `owner`. Fails, naming the type, if something that the tree needs is absent.
bool keel_tree_gather(Run *run, const KeelTreeOwner *owner, KeelError *error);

/// Fails, with the first problem, unless the program can run.
bool keel_tree_check_program(const Program *program, KeelError *error);

/// The type that a need stands for, given a world's position fragment or null.
const KeelType *keel_tree_needed_type(Need need, const KeelType *position);

// Takes back, and brings back, what commands have done to actors.
#pragma once

#include <items/command.h>

// A hash that is the same for equal values on any heap; 0 without data.
uint64_t keel_changes_hash(KeelValue value);

// That hash, of the actor's value.
uint64_t keel_actor_hash(KeelItemActor actor, const KeelType *type);

// Exchanges each of the actors' values with the one that the change holds.
void keel_changes_swap(KeelItemChanges *changes);

void keel_changes_free(KeelItemChanges *changes);

// Adds to `changes`, even if it then fails.
bool keel_command_execute(const KeelItemCommand *command, KeelRandom *random,
                          KeelItemChanges *changes, KeelError *error);

// Like `keel_command_execute`, but a failure puts back the values and the generator, and frees
// `changes`.
bool keel_command_attempt(const KeelItemCommand *command, KeelRandom *random,
                          KeelItemChanges *changes, KeelError *error);

/// Finds the processors and observers of a heap, in both forms, and decides which of them run.
#pragma once

#include "mass/archetype.h"

#include <keel/mass/processor_class.h>

/// Observers are ordered among themselves, as if they were one more phase.
#define OBSERVER_PHASE KEEL_PHASE_COUNT

/// A processor or an observer: its name and its place in the order.
typedef struct Candidate {
    const KeelFunction *function; ///< Either this,
    const KeelType *type;         ///< or this.
    const char *name, *full_name;
    const KeelRegistration *module;
    KeelPlace place;

    uint32_t phase;
    KeelString group;
    KeelStrings before, after;
    KeelStrings children; ///< A composite's.
    bool is_composite;
    bool allowed; ///< Its flags let it run in this kind of world.
    bool runs;
    const struct Candidate *composite; ///< The one that it is a child of.
} Candidate;

/// Sorted by name, and then by module.
typedef KEEL_ARRAY(Candidate) Candidates;

/// The function or the class of each `manual` processor that has been added.
typedef KEEL_ARRAY(const void *) Identities;

KEEL_INLINE const void *keel_candidate_identity(const Candidate *candidate) {
    return candidate->function ? (const void *)candidate->function : candidate->type;
}

KEEL_INLINE const char *keel_candidate_noun(const Candidate *candidate) {
    return candidate->phase == OBSERVER_PHASE ? "observer" : "processor";
}

/// Fills `error` with a cause that reads on from "processor 'name' ", and returns false.
bool keel_candidate_fail(const Candidate *candidate, KeelError *error, KeelErrorCode code,
                         const char *format, ...) KEEL_PRINTF(4, 5);

/// Lists all that the heap admits. On failure `found` must still be freed.
bool keel_candidates_find(const void *heap, uint32_t runs_on, const Identities *added,
                          Candidates *found, KeelError *error);

/// What a name can stand for. With a rival, it is ambiguous.
typedef struct Namesakes {
    Candidate *first, *rival;
} Namesakes;

/// Looks up a plain or full name as `asker`, which may be null, means it.
Namesakes keel_candidates_named(const Candidates *candidates, const char *name,
                                const Candidate *asker);

/// Says why a name has no single meaning, in words that read on from "'name', ". The caller frees
/// it. It suggests a group only if `groups_count`.
KeelString keel_candidates_explain(const Candidates *candidates, const char *name,
                                   const Candidate *asker, bool groups_count);

void keel_candidate_free(Candidate *candidate);

void keel_candidates_free(Candidates *candidates);

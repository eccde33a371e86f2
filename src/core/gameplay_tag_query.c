// Questions about lists of tags. Queries nest to any depth, so nothing here recurses.
#include <keel/core/gameplay_tag.h>

static bool has(const KeelGameplayTags *tags, KeelGameplayTag wanted, bool exact) {
    for (size_t i = 0; i < tags->count; i++) {
        if (exact ? keel_gameplay_tag_matches_exact(tags->items[i], wanted)
                  : keel_gameplay_tag_matches(tags->items[i], wanted)) {
            return true;
        }
    }
    return false;
}

// Whether asking `tags` for one of `wanted` gives `answer`.
static bool some_gives(bool answer, const KeelGameplayTags *tags, const KeelGameplayTags *wanted,
                       bool exact) {
    for (size_t i = 0; i < wanted->count; i++) {
        if (has(tags, wanted->items[i], exact) == answer) {
            return true;
        }
    }
    return false;
}

bool keel_gameplay_tags_has(const KeelGameplayTags *tags, KeelGameplayTag wanted) {
    return has(tags, wanted, false);
}

bool keel_gameplay_tags_has_any(const KeelGameplayTags *tags, const KeelGameplayTags *wanted) {
    return some_gives(true, tags, wanted, false);
}

bool keel_gameplay_tags_has_all(const KeelGameplayTags *tags, const KeelGameplayTags *wanted) {
    return !some_gives(false, tags, wanted, false);
}

bool keel_gameplay_tags_has_exact(const KeelGameplayTags *tags, KeelGameplayTag wanted) {
    return has(tags, wanted, true);
}

bool keel_gameplay_tags_has_any_exact(const KeelGameplayTags *tags,
                                      const KeelGameplayTags *wanted) {
    return some_gives(true, tags, wanted, true);
}

bool keel_gameplay_tags_has_all_exact(const KeelGameplayTags *tags,
                                      const KeelGameplayTags *wanted) {
    return !some_gives(false, tags, wanted, true);
}

// A query that is being evaluated.
typedef struct Visit {
    const KeelGameplayTagQuery *query;
    size_t next;  // The first of its sub-queries that has not been looked at.
    bool settled; // One term has decided it, so the rest do not matter.
} Visit;

// The answer from one term that settles the query: false for "all", true for "any" and "none".
static bool settling_answer(const KeelGameplayTagQuery *query) {
    return query->kind != KEEL_TAG_QUERY_ALL;
}

static Visit begin_visit(const KeelGameplayTagQuery *query, const KeelGameplayTags *tags) {
    return (Visit){query, 0, some_gives(settling_answer(query), tags, &query->tags, query->exact)};
}

bool keel_gameplay_tag_query_matches(const KeelGameplayTagQuery *query,
                                     const KeelGameplayTags *tags) {
    KEEL_ARRAY(Visit) waiting = {0};
    Visit visit = begin_visit(query, tags);
    for (;;) {
        if (!visit.settled && visit.next < visit.query->queries.count) {
            const KeelGameplayTagQuery *inner = &visit.query->queries.items[visit.next++];
            keel_array_add(&waiting, visit);
            visit = begin_visit(inner, tags);
            continue;
        }
        bool answer = visit.settled == (visit.query->kind == KEEL_TAG_QUERY_ANY);
        if (waiting.count == 0) {
            keel_array_free(&waiting);
            return answer;
        }
        visit = keel_array_pop(&waiting);
        visit.settled = answer == settling_answer(visit.query);
    }
}

void keel_gameplay_tag_query_free(KeelGameplayTagQuery *query) {
    keel_array_free(&query->tags);
    while (query->queries.count > 0) {
        KeelGameplayTagQuery inner = keel_array_pop(&query->queries);
        keel_array_append(&query->queries, inner.queries.items, inner.queries.count);
        keel_array_free(&inner.tags);
        keel_array_free(&inner.queries);
    }
    keel_array_free(&query->queries);
    *query = (KeelGameplayTagQuery){0};
}

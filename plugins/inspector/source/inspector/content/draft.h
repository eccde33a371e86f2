/// The files that are being edited, and which files may be.
#pragma once

#include "history.h"
#include "request.h"

typedef struct Draft {
    KeelString name; ///< Below the project's content.
    KeelString path;
    KeelString saved; ///< What the file held when it was last read or written.
    KeelString text;
    bool exists;        ///< Likewise.
    bool has_conflict;  ///< As of the last `drafts_refresh`.
    uint64_t kept_hash; ///< Of the text that `recovery_keep` last wrote; 0 if there is none.
} Draft;

typedef struct Drafts {
    KeelString folder; ///< The project's content, with links resolved; empty with no project.
    KEEL_ARRAY(Draft) list;
} Drafts;

void drafts_start(Drafts *drafts, const KeelEngine *engine);

/// Frees them, and warns of those that were not saved.
void drafts_end(Drafts *drafts);

/// Why the file of that name may not be written; null if it may.
const char *drafts_objection(const Drafts *drafts, const char *name);

/// Whether a symbolic link lies on the way to this path below the content.
bool drafts_pass_a_link(const Drafts *drafts, const char *name);

/// Null if the file has no draft. It lasts until a draft comes or goes.
Draft *drafts_find(const Drafts *drafts, const char *name);

/// The file's draft, which is begun if need be. A file that does not exist starts as an empty list.
Draft *drafts_open(Request *request, const char *name);

/// Drops a draft and its history.
void drafts_discard(Drafts *drafts, History *history, Draft *draft);

/// Looks for files that have changed on disk: a saved draft is dropped, and any other in conflict.
void drafts_refresh(Drafts *drafts, History *history);

bool draft_is_unsaved(const Draft *draft);

/// Checks that the file may still be written, and has not changed on disk.
bool draft_check(Request *request, const Draft *draft);

/// Replaces the file with the draft, atomically.
bool draft_save(Request *request, Draft *draft);

/// Whether the bytes of a file are UTF-16, which a draft cannot keep.
bool draft_is_utf16(const KeelString *bytes);

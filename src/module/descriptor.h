/// What the readers of `project.json`, `plugin.json` and `module.json` share.
///
/// A reader notes each fault and goes on, so that one run reports them all.
#pragma once

#include <keel/module/project.h>
#include <keel/serial/document.h>

/// Everything that a project points into.
struct KeelProjectState {
    KEEL_ARRAY(KeelDocument *) documents;
    KeelStrings texts;
    KEEL_ARRAY(const char *) added_plugins;
};

/// A project while it is being read.
typedef struct ProjectReader {
    KeelProject *project;
    const char *folder;
    const char *engine_plugins; ///< May be null.
    KeelErrors errors;
} ProjectReader;

/// Hands `text` to the project, and gives its characters.
const char *keel_descriptor_keep(ProjectReader *reader, KeelString text);

/// Parses `folder/name`, which must hold an object with none but `keys`, a list ended by null.
/// Gives that object, or null if there is none.
const KeelNode *keel_descriptor_open(ProjectReader *reader, const char *folder, const char *name,
                                     const char *const *keys);

/// Reports each key of `object` that is not among `keys`. `owner` names the object in the message.
void keel_descriptor_check_keys(ProjectReader *reader, const KeelNode *object, const char *owner,
                                const char *const *keys);

/// The member `key` if it is there and of that kind; otherwise null.
const KeelNode *keel_descriptor_member(ProjectReader *reader, const KeelNode *descriptor,
                                       const char *key, KeelNodeKind kind);

/// The text of the member `key`. Its name is null if it is absent or faulty.
KeelMention keel_descriptor_text(ProjectReader *reader, const KeelNode *descriptor,
                                 const char *key);

/// The text of a string that belongs to the member `key`. Its name is null if it is faulty.
KeelMention keel_descriptor_mention(ProjectReader *reader, const KeelNode *string, const char *key);

/// Adds to the names of the array `key`. False if the mention is faulty or they have it already.
bool keel_descriptor_add_name(ProjectReader *reader, KeelMentions *names, KeelMention mention,
                              const char *key);

/// The position in `words`, a list ended by null, of the text of the member `key`; or `otherwise`
/// if it is absent or faulty.
unsigned keel_descriptor_choice(ProjectReader *reader, const KeelNode *descriptor, const char *key,
                                const char *const *words, unsigned otherwise);

/// The sound names in the array `key`, for the caller to free.
KeelMentions keel_descriptor_names(ProjectReader *reader, const KeelNode *descriptor,
                                   const char *key);

/// Whether one of `mentions` is of `name`.
bool keel_mentions_contain(const KeelMentions *mentions, const char *name);

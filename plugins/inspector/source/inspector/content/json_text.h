/// Edits JSON as text, so that all but the edited bytes stay: comments, layout and line endings.
///
/// A node that names a place must have been parsed from the text as it is.
#pragma once

#include <keel/core/string.h>
#include <keel/serial/document.h>

/// The text of a value, for the caller to free.
KeelString json_text_of(const KeelString *text, const KeelNode *node);

void json_text_replace(KeelString *text, const KeelNode *node, const KeelNode *value);

/// Gives a member another key.
void json_text_rename(KeelString *text, const KeelNode *member, const char *key);

/// Puts an item before the one at `index`, laid out like its neighbours. `key` is null in an array.
void json_text_insert(KeelString *text, const KeelNode *container, size_t index, const char *key,
                      const KeelNode *value);

/// Removes an item. The comments around it stay.
void json_text_remove(KeelString *text, const KeelNode *container, size_t index);

/// Moves an element. Where each has its own lines, their comments go with them.
void json_text_move(KeelString *text, const KeelNode *array, size_t from, size_t to);

/// Makes the outermost value the only element of an array.
void json_text_wrap_in_array(KeelString *text, const KeelNode *root);

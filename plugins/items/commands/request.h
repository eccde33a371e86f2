/// A command line of `keel items`.
#pragma once

#include <keel/module/command.h>

/// Its texts are borrowed from the arguments.
typedef struct Request {
    const char *verb;
    KEEL_ARRAY(const char *) files;
    const KeelProject *project; ///< Null if only the files are to be loaded.
    const char *libraries;      ///< Those of the project.
    const char *item;
    const char *capability, *tag, *out;
    int64_t amount;
    bool json, count, csv, tsv, help;
} Request;

extern const char request_help[];

/// Fills zeroed `request`. Free its `files` even on failure.
bool request_parse(const KeelCommandCall *call, Request *request, KeelError *error);

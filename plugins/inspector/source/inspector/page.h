/// The built page, which EmbedPage.cmake turns into C.
#pragma once

#include <stddef.h>

typedef struct PageFile {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} PageFile;

/// Ended by a null name. It is empty if Keel was built without Node.
extern const PageFile embedded_page[];

#define MISSING_PAGE_ADVICE                                                                        \
    "this Keel was built without the inspector's page; install Node and npm, then build and "      \
    "install Keel again"

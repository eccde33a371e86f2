/// The annotations of what the plugin itself offers, which no reflection describes.
#pragma once

/// Lines, ended by null.
extern const char *const script_library_stubs[];

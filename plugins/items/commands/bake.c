#include "catalogue.h"

#include <keel/serial/baked.h>
#include <keel/serial/content.h>

// A slip on the command line must not replace a source with its baked form.
static bool check_name(const char *path, KeelError *error) {
    KeelString name = keel_string_borrow(path);
    return !keel_content_is_file(path) || keel_string_ends_with(&name, ".baked") ||
           keel_fail_at(error, KEEL_ERROR_INVALID, (KeelPlace){.file = path},
                        "this name would be loaded as text; end it in .baked");
}

bool verb_bake(const Catalogue *catalogue, const Request *request, KeelJsonWriter *output,
               KeelErrors *errors) {
    KEEL_ARRAY(const KeelAsset *) assets = {0};
    for (size_t i = 0; i < catalogue->items.count; i++) {
        keel_array_add(&assets, &catalogue->items.items[i]->base);
    }
    KeelError error;
    bool ok = check_name(request->out, &error) &&
              keel_assets_bake(assets.items, assets.count, request->out, &error);
    if (!ok) {
        keel_array_add(errors, error);
    } else if (request->json) {
        keel_json_begin_object(output);
        write_text(output, "file", request->out);
        write_number(output, "items", (double)assets.count);
        keel_json_end(output);
    } else {
        keel_string_append_format(&output->text, "baked %zu items into %s\n", assets.count,
                                  request->out);
    }
    keel_array_free(&assets);
    return ok;
}

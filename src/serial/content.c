#include <keel/serial/content.h>

#include "serial/asset_batch.h"
#include "serial/class_defaults.h"
#include "serial/content_files.h"
#include "serial/former_assets.h"
#include "serial/spelling.h"

static void apply_defaults(KeelReader *reader, const KeelContentDesc *desc,
                           KeelFormerDefaults *former) {
    if (desc->defaults) {
        keel_defaults_apply(reader, desc->defaults, former);
    }
    for (size_t i = 0; i < desc->setting_count; i++) {
        keel_defaults_apply_setting(reader, desc->settings[i], former);
    }
    // The assets were made with the old defaults.
    for (size_t i = 0; former->count > 0 && i < reader->batch->entries.count; i++) {
        reader->batch->entries.items[i].untouched = false;
    }
}

static void read_defaults_and_assets(KeelReader *reader, const KeelContentDesc *desc,
                                     KeelFormerDefaults *former) {
    size_t error_count = reader->report.errors.count;
    apply_defaults(reader, desc, former);
    // Assets start from the defaults. If a default starts from an asset, that takes a rehearsal.
    if (reader->batch->stack.count > 0) {
        keel_batch_read(reader);
        keel_defaults_restore(former);
        keel_defaults_forget(former);
        reader->report.errors.count = error_count;
        apply_defaults(reader, desc, former);
    }
    size_t allocated = reader->allocated;
    keel_batch_read(reader);
    // What an asset implies may depend on any other, so that takes one too.
    if (reader->batch->needs_implied && reader->report.errors.count == 0) {
        reader->allocated = allocated;
        keel_batch_read(reader);
    }
}

static void validate(KeelReader *reader) {
    if (reader->report.errors.count == 0) {
        keel_reader_register_tags(reader);
    }
    // A tag that is not registered matches nothing, which would mislead the checks.
    if (reader->new_tags.count == 0) {
        keel_batch_validate(reader);
    }
}

static void add_assets(const KeelAssetBatch *batch) {
    for (size_t i = 0; i < batch->entries.count; i++) {
        KeelError error;
        KEEL_REQUIRE(keel_asset_add(batch->entries.items[i].asset, &error), "keel_content_load: %s",
                     error.cause);
    }
}

static void visit_sources(const KeelAssetBatch *batch, const KeelContentDesc *desc) {
    for (size_t i = 0; desc->visit_source && i < batch->entries.count; i++) {
        const KeelAssetEntry *entry = &batch->entries.items[i];
        desc->visit_source(desc->context, entry->asset, entry->node);
        for (size_t patch = 0; patch < entry->patches.count; patch++) {
            desc->visit_source(desc->context, entry->asset, entry->patches.items[patch]);
        }
    }
}

bool keel_content_load(const KeelContentDesc *desc, KeelErrors *errors) {
    KEEL_REQUIRE(desc && desc->outer, "keel_content_load: the descriptor needs an outer");
    KeelFormerAssets former_assets = {0};
    if (desc->replace) {
        keel_former_assets_take(&former_assets, desc->outer);
    }
    KeelAssetBatch batch = {.former = &former_assets};
    KeelReader reader = {.outer = desc->outer, .batch = &batch};
    KeelFormerDefaults former = {0};

    KeelContentFiles files = keel_content_files_open(&reader, desc);
    // These stay first: an id that seems to be missing may be in one of these files.
    size_t unreadable_files = reader.report.errors.count;
    keel_content_files_declare(&reader, &files);
    keel_batch_link_parents(&reader);
    read_defaults_and_assets(&reader, desc, &former);
    validate(&reader);

    bool ok = reader.report.errors.count == 0;
    if (ok) {
        add_assets(&batch);
    }
    if (ok || desc->keeps_faulty) {
        visit_sources(&batch, desc);
    } else {
        keel_defaults_restore(&former);
    }
    if (!ok && desc->replace) {
        keel_former_assets_restore(&former_assets, desc->outer);
    }
    keel_former_assets_free(&former_assets);
    keel_report_sort(&reader.report, unreadable_files);
    keel_reader_finish(&reader, errors);
    keel_defaults_forget(&former);
    keel_batch_free(&batch);
    keel_content_files_free(&files);
    return ok;
}

bool keel_content_spells_as_key(const KeelType *type) {
    return keel_is_spelt_as_key(type);
}

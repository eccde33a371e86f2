#include "support/program.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>

#include <string.h>

/// The page with all but its C blocks blanked, so that a compiler's line numbers are the page's.
static KeelString code_of(const char *page) {
    KeelString text = {0}, code = {0};
    assert_true(keel_file_read_text(page, &text, NULL));
    KeelStrings lines = keel_string_split(&text, "\n");
    bool inside = false;
    for (size_t index = 0; index < lines.count; index++) {
        const char *line = keel_string_chars(&lines.items[index]);
        const char *unindented = line + strspn(line, " ");
        if (strncmp(unindented, "```", 3) == 0) {
            inside = strcmp(unindented, "```c") == 0;
        } else if (inside) {
            keel_string_append(&code, line);
        }
        keel_string_append_char(&code, '\n');
    }
    keel_strings_free(&lines);
    keel_string_free(&text);
    return code;
}

TEST(the_c_blocks_of_each_page_pass_the_header_tool_and_compile) {
    KeelStrings pages = {0};
    assert_true(keel_folder_find_files(KEEL_SOURCE "/docs", ".md", &pages, NULL));
    if (keel_file_exists(KEEL_SOURCE "/README.md")) {
        keel_array_add(&pages, keel_string(KEEL_SOURCE "/README.md"));
    }
    const char *sources = test_folder();
    size_t with_code = 0;
    for (size_t index = 0; index < pages.count; index++) {
        KeelString code = code_of(pages.items[index].chars);
        if (strspn(keel_string_chars(&code), "\n") < code.length) {
            const char *name = keel_path_name(pages.items[index].chars);
            test_write(sources, test_format("%s/%s.c", name, name), code.chars);
            with_code++;
        }
        keel_string_free(&code);
    }
    keel_strings_free(&pages);
    assert_true(with_code > 0);

    const char *build = test_folder();
    assert_exits(0, "cmake", "-GNinja", "-B", build, test_format("-DPAGES=%s", sources),
                 test_format("-S%s/tests/project/pages", KEEL_SOURCE),
                 test_format("-DCMAKE_C_COMPILER=%s", KEEL_COMPILER),
                 test_format("-DCMAKE_PREFIX_PATH=%s", KEEL_BINARY));
    assert_exits(0, "ninja", "-C", build, "-k", "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_c_blocks_of_each_page_pass_the_header_tool_and_compile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

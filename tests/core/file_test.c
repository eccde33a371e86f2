#include "core/child.h"

#include <keel/core/memory.h>
#include <keel/core/platform/clock.h>
#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/core/platform/thread.h>

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

static KeelError error;

static int enter_new_folder(void **state) {
    (void)state;
    return chdir(test_folder());
}

static void assert_text(KeelString actual, const char *expected) {
    assert_string_equal(keel_string_chars(&actual), expected);
    keel_string_free(&actual);
}

static void assert_file(const char *path, const char *expected) {
    KeelString text = {0};
    assert_true(keel_file_read_text(path, &text, &error));
    assert_non_null(text.chars);
    assert_text(text, expected);
}

/// Compares the strings, each followed by a bar, and frees them.
static void assert_list(KeelStrings *list, const char *expected) {
    KeelString joined = {0};
    for (size_t i = 0; i < list->count; i++) {
        keel_string_append_format(&joined, "%s|", list->items[i].chars);
    }
    keel_strings_free(list);
    assert_text(joined, expected);
}

static void assert_folder(const char *expected) {
    KeelStrings names = {0};
    assert_true(keel_folder_list(".", &names, &error));
    assert_list(&names, expected);
}

static void write_bytes(const char *path, const char *bytes, size_t size) {
    assert_true(keel_file_write(path, bytes, size, &error));
}

TEST(bytes_come_back_as_they_were_written) {
    KeelString bytes = keel_string("replaced");
    write_bytes("sävé $1; \"x\"", "a\0\r\n\xFF", 5);
    assert_true(keel_file_read("sävé $1; \"x\"", &bytes, &error));
    assert_int_equal(bytes.length, 5);
    assert_memory_equal(bytes.chars, "a\0\r\n\xFF", 6);
    keel_string_free(&bytes);
    write_bytes("empty", NULL, 0);
    assert_file("empty", "");
    assert_true(keel_file_remove("empty", &error) && keel_file_remove("empty", &error));
    assert_folder("sävé $1; \"x\"|");
}

TEST(a_part_of_a_file_ends_where_the_file_does) {
    KeelString part = {0};
    test_write(".", "digits", "0123456789");
    assert_true(keel_file_read_part("digits", 2, 3, &part, &error));
    assert_string_equal(part.chars, "234");
    assert_true(keel_file_read_part("digits", UINT64_MAX, 3, &part, &error));
    assert_string_equal(part.chars, "");
    assert_true(keel_file_read_part("digits", 8, SIZE_MAX, &part, &error));
    assert_false(keel_file_read_part("missing", 0, 1, &part, &error));
    assert_text(part, "89");
}

TEST(a_failed_read_names_the_file_and_keeps_the_output) {
    KeelString text = keel_string("kept");
    assert_false(keel_file_read("missing.json", &text, &error));
    assert_int_equal(error.code, KEEL_ERROR_NOT_FOUND);
    assert_string_equal(error.file, "missing.json");
    assert_false(keel_file_read(".", &text, &error));
    assert_contains(error.cause, "Is a directory");
    assert_text(text, "kept");
}

TEST(a_file_or_a_stream_above_the_budget_is_refused) {
    KeelString text = {0};
    test_write(".", "eleven", "12345678901");
    keel_memory_set_budget(10);
    assert_false(keel_file_read("eleven", &text, &error));
    assert_int_equal(error.code, KEEL_ERROR_LIMIT);
    assert_false(keel_file_read("/dev/zero", &text, &error));
    assert_int_equal(error.code, KEEL_ERROR_LIMIT);
    keel_memory_set_budget(11);
    assert_file("eleven", "12345678901");
    keel_memory_set_budget(0);
}

TEST(text_saved_on_windows_reads_as_plain_utf8) {
    write_bytes("marked", "\xEF\xBB\xBFok", 5);
    assert_file("marked", "ok");
    write_bytes("little", "\xFF\xFEx\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE", 12);
    assert_file("little", "xé€😀");
    write_bytes("big", "\xFE\xFF\0x\0\xE9\x20\xAC\xD8\x3D\xDE\x00", 12);
    assert_file("big", "xé€😀");
}

TEST(cut_off_utf16_is_an_error_on_its_line) {
    for (size_t size = 5; size <= 7; size++) {
        KeelString text = {0};
        write_bytes("cut", "\xFF\xFE\n\0\x3D\xD8\x00", size);
        assert_false(keel_file_read_text("cut", &text, &error));
        assert_int_equal(error.line, 2);
    }
}

static char large[100000];

static void write_to_a_full_disk(void) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
    CHECK(!keel_file_write("save", large, sizeof large, &error) && error.code == KEEL_ERROR_IO);
}

static void die_while_writing(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
    keel_file_write("save", large, sizeof large, NULL);
}

TEST(a_write_that_fails_or_dies_midway_leaves_the_old_file) {
    test_write(".", "save", "old");
    assert_int_equal(run_in_child(write_to_a_full_disk), 0);
    assert_file("save", "old");
    assert_folder("save|");
    assert_int_equal(run_in_child(die_while_writing), 128 + SIGXFSZ);
    assert_file("save", "old");
    assert_false(keel_file_write("no/such/folder", "x", 1, &error));
    assert_string_equal(error.file, "no/such/folder");
}

TEST(a_reader_keeps_the_old_file_while_it_is_replaced) {
    int reader = open(test_write(".", "save", "old"), O_RDONLY);
    write_bytes("save", "newer", 5);
    char seen[8] = "";
    assert_int_equal(read(reader, seen, sizeof seen), 3);
    close(reader);
    assert_string_equal(seen, "old");
    assert_file("save", "newer");
}

TEST(writing_follows_links_and_keeps_permissions) {
    assert_true(keel_folder_create("links", &error));
    assert_int_equal(symlink("../target", "links/link") | symlink("loop", "loop"), 0);
    write_bytes("links/link", "first", 5);
    chmod("target", 0770);
    write_bytes("links/link", "second", 6);
    assert_file("target", "second");
    struct stat status;
    assert_int_equal(stat("target", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0770);
    assert_false(keel_file_write("loop", "x", 1, &error));
}

TEST(a_pipe_is_written_to_and_not_replaced) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    write_bytes("pipe", "abc", 3);
    char seen[8];
    assert_int_equal(read(reader, seen, sizeof seen), 3);
    close(reader);
}

TEST(an_unchanged_file_keeps_its_date) {
    test_write(".", "made.c", "same");
    utimensat(AT_FDCWD, "made.c", (struct timespec[]){{5, 0}, {5, 0}}, 0);
    assert_true(keel_file_write_if_changed("made.c", "same", 4, &error));
    assert_int_equal(keel_file_modified_time("made.c"), 5000000000);
    assert_true(keel_file_write_if_changed("made.c", "sane", 4, &error));
    assert_file("made.c", "sane");
    assert_int_equal(keel_file_modified_time("missing"), 0);
}

TEST(folders_are_made_with_their_parents) {
    assert_true(keel_folder_create("a//b/c/", &error) && keel_folder_create("a/b", &error));
    assert_true(keel_folder_exists("a/b/c") && !keel_file_exists("a/b/c"));
    test_write(".", "file", "");
    assert_false(keel_folder_create("file", &error) || keel_folder_create("file/below", &error));
    assert_contains(error.cause, "Not a directory");
}

TEST(a_search_is_sorted_and_skips_hidden_names_and_circles) {
    const char *files[] = {"c/b.json",      "c/a/z.json",  "c/a.json",      "c/B.json",
                           "c/.git/x.json", "c/notes.txt", "outside/o.json"};
    for (size_t i = 0; i < KEEL_COUNT(files); i++) {
        test_write(".", files[i], "");
    }
    assert_int_equal(symlink("..", "c/a/up") | symlink("../outside", "c/linked"), 0);
    KeelStrings paths = {0};
    assert_false(keel_folder_find_files("missing", NULL, &paths, &error));
    assert_true(keel_folder_find_files("c/", ".json", &paths, &error));
    assert_list(&paths, "c/B.json|c/a.json|c/a/z.json|c/b.json|c/linked/o.json|");
}

static void lock_and_report(void *context) {
    KeelFileLock *lock = keel_file_lock("lock", NULL);
    *(atomic_bool *)context = lock != NULL;
    keel_file_unlock(lock);
}

TEST(a_lock_makes_the_next_taker_wait) {
    KeelFileLock *lock = keel_file_lock("lock", &error);
    atomic_bool taken = false;
    KeelThread *thread = keel_thread_start("locker", lock_and_report, &taken, &error);
    keel_sleep(0.05);
    assert_false(taken);
    keel_file_unlock(lock);
    keel_thread_join(thread);
    assert_true(taken);
}

TEST(paths_join_and_split) {
    assert_text(keel_path_join("a//", "b"), "a/b");
    assert_text(keel_path_join("/", "b"), "/b");
    assert_text(keel_path_join("", "b"), "b");
    assert_text(keel_path_join("a", "/b"), "/b");
    assert_text(keel_path_parent("a//b/"), "a");
    assert_text(keel_path_parent("a"), ".");
    assert_text(keel_path_parent("/a"), "/");
    assert_text(keel_path_parent("/"), "/");
    assert_string_equal(keel_path_name("a/b.c"), "b.c");
}

TEST(an_absolute_path_resolves_links_as_far_as_it_exists) {
    assert_true(keel_folder_create("real/deep", &error));
    assert_int_equal(symlink("real/deep", "link"), 0);
    char here[1024], expected[1100];
    snprintf(expected, sizeof expected, "%s/real/new", getcwd(here, sizeof here));
    assert_text(keel_path_absolute("./link/../gone/..//new/"), expected);
    assert_text(keel_path_absolute("/.."), "/");
}

int main(void) {
#define FOLDER_TEST(test) cmocka_unit_test_setup(test, enter_new_folder)
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(bytes_come_back_as_they_were_written),
        FOLDER_TEST(a_part_of_a_file_ends_where_the_file_does),
        FOLDER_TEST(a_failed_read_names_the_file_and_keeps_the_output),
        FOLDER_TEST(a_file_or_a_stream_above_the_budget_is_refused),
        FOLDER_TEST(text_saved_on_windows_reads_as_plain_utf8),
        FOLDER_TEST(cut_off_utf16_is_an_error_on_its_line),
        FOLDER_TEST(a_write_that_fails_or_dies_midway_leaves_the_old_file),
        FOLDER_TEST(a_reader_keeps_the_old_file_while_it_is_replaced),
        FOLDER_TEST(writing_follows_links_and_keeps_permissions),
        FOLDER_TEST(a_pipe_is_written_to_and_not_replaced),
        FOLDER_TEST(an_unchanged_file_keeps_its_date),
        FOLDER_TEST(folders_are_made_with_their_parents),
        FOLDER_TEST(a_search_is_sorted_and_skips_hidden_names_and_circles),
        FOLDER_TEST(a_lock_makes_the_next_taker_wait),
        FOLDER_TEST(paths_join_and_split),
        FOLDER_TEST(an_absolute_path_resolves_links_as_far_as_it_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

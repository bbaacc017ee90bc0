#include "cli.h"
#include "files/disk.h"
#include "fuzz.h"

static char **words;

/* GLib would stop at a breakpoint, which libFuzzer does not catch. */
static void abort_on_warning(const char *domain, GLogLevelFlags level, const char *text,
                             void *user) {
    g_log_default_handler(domain, level, text, user);
    abort();
}

int LLVMFuzzerInitialize([[maybe_unused]] int *argc, char ***argv) {
    g_log_set_default_handler(abort_on_warning, NULL);
    for (words = *argv; *words && strcmp(*words++, FUZZ_SEPARATOR) != 0;)
        continue;
    g_assert_cmpuint(g_strv_length(words), >=, 2);
    return 0;
}

/* Without the removal, GLib 2.74 would leave the end of a longer file. */
static void save(const char *path, const uint8_t *bytes, size_t size) {
    remove(path);
    g_assert_true(g_file_set_contents_full(path, (const char *)bytes, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(BkData) input = bk_data_copy((BkSpan){bytes, size});
    g_autoptr(BkDiag) diag = bk_diag_new();
    if (strcmp(words[0], "parse") == 0) {
        g_autoptr(BkData) sample = bk_disk_read(words[2], NULL);
        g_assert_nonnull(sample);
        fuzz_parser(words[1], input, sample, diag);
    } else if (strcmp(words[0], "game") == 0) {
        fuzz_game(words[1], words[2], words[3], input, diag);
    } else if (strcmp(words[0], "mame") == 0) {
        save(words[1], bytes, size);
        fuzz_mame(words[1], diag);
    } else if (strcmp(words[0], "scan") == 0) {
        save(words[1], bytes, size);
        fuzz_scan(words[1], input, diag);
    } else {
        save(words[1], bytes, size);
        g_assert_cmpint(cli_dispatch(words + 2), !=, 2);
    }
    return 0;
}

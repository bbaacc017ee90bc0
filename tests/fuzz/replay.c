/* Stands in for libFuzzer in the tests: runs each file that is named before the separator. */
#include "files/disk.h"
#include "fuzz.h"

int main(int argc, char **argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    for (char **path = argv + 1; strcmp(*path, FUZZ_SEPARATOR) != 0; path++) {
        g_autoptr(BkData) input = bk_disk_read(*path, NULL);
        g_assert_nonnull(input);
        g_printerr("%s\n", *path);
        LLVMFuzzerTestOneInput(bk_data_span(input).data, bk_data_size(input));
    }
    return 0;
}

#include "bunkai/base.h"

#include <glib.h>

const char *bk_version(void) {
    return BK_VERSION;
}

void bk_free(void *memory) {
    g_free(memory);
}

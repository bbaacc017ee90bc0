#include "files/spool.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { MEMORY_LIMIT = 1 << 20 };

struct BkSpool {
    GMutex lock;
    GByteArray *pending;
    FILE *file;
    size_t size;
    int failure; /* an errno */
};

BkSpool *bk_spool_new(void) {
    BkSpool *spool = g_new0(BkSpool, 1);
    g_mutex_init(&spool->lock);
    spool->pending = g_byte_array_new();
    return spool;
}

void bk_spool_free(BkSpool *spool) {
    if (!spool)
        return;
    if (spool->file)
        fclose(spool->file);
    g_byte_array_unref(spool->pending);
    g_mutex_clear(&spool->lock);
    g_free(spool);
}

static void open_file(BkSpool *spool) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "bunkai-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    spool->file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (spool->file)
        g_unlink(path);
    else
        spool->failure = errno;
}

static void spill(BkSpool *spool, BkSpan bytes) {
    if (!spool->file && !spool->failure)
        open_file(spool);
    if (!spool->failure && bytes.size &&
        fwrite(bytes.data, 1, bytes.size, spool->file) != bytes.size)
        spool->failure = errno;
}

size_t bk_spool_add(BkSpool *spool, BkSpan bytes) {
    g_mutex_lock(&spool->lock);
    size_t start = spool->size;
    spool->size += bytes.size;
    if (spool->size <= MEMORY_LIMIT) {
        bk_write_span(spool->pending, bytes);
    } else {
        spill(spool, bk_span_of(spool->pending));
        g_byte_array_set_size(spool->pending, 0);
        spill(spool, bytes);
    }
    g_mutex_unlock(&spool->lock);
    return start;
}

BkData *bk_spool_finish(BkSpool *spool, BkDiag *diag) {
    if (spool->size <= MEMORY_LIMIT)
        return bk_data_copy(bk_span_of(spool->pending));
    if (!spool->failure && fflush(spool->file) != 0)
        spool->failure = errno;
    g_autoptr(GError) error = NULL;
    GMappedFile *mapping =
        spool->failure ? NULL : g_mapped_file_new_from_fd(fileno(spool->file), FALSE, &error);
    if (mapping)
        return bk_data_take_mapping(mapping);
    bk_error(diag, bk_at(g_get_tmp_dir()),
             "cannot keep a temporary file here: %s; make room, or set TMPDIR to another folder",
             error ? error->message : g_strerror(spool->failure));
    return NULL;
}

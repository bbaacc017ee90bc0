#include "files/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

enum { MEMORY_LIMIT = 1 << 20, SHELF_MEMORY_LIMIT = 32 << 20 };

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

/* It is gone once closed and unmapped. Sets errno on failure. */
static FILE *open_temporary(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "bunkai-XXXXXX", NULL);
#ifdef G_OS_WIN32
    int descriptor = g_mkstemp_full(path, O_RDWR | O_BINARY | O_TEMPORARY, 0600);
#else
    int descriptor = g_mkstemp(path);
    if (descriptor >= 0)
        g_unlink(path);
#endif
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

static void spill(BkSpool *spool, BkSpan bytes) {
    if (!spool->file && !spool->failure && !(spool->file = open_temporary()))
        spool->failure = errno;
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

struct BkShelf {
    GMutex lock;
    FILE *file;
    BkData *mapped;
};

static bool write_at(FILE *file, uint64_t offset, BkSpan bytes) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 &&
           fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fflush(file) == 0;
}

BkShelf *bk_shelf_new(uint64_t size) {
    FILE *file = size > SHELF_MEMORY_LIMIT ? open_temporary() : NULL;
    GMappedFile *mapping = file && write_at(file, size, bk_span_of_text("."))
                               ? g_mapped_file_new_from_fd(fileno(file), FALSE, NULL)
                               : NULL;
    if (!mapping) {
        if (file)
            fclose(file);
        return NULL;
    }
    BkShelf *shelf = g_new(BkShelf, 1);
    *shelf = (BkShelf){.file = file, .mapped = bk_data_take_mapping(mapping)};
    g_mutex_init(&shelf->lock);
    return shelf;
}

void bk_shelf_free(BkShelf *shelf) {
    if (!shelf)
        return;
    fclose(shelf->file);
    bk_data_unref(shelf->mapped);
    g_mutex_clear(&shelf->lock);
    g_free(shelf);
}

BkData *bk_shelf_put(BkShelf *shelf, uint64_t offset, BkData *data) {
    if (!shelf || !data)
        return data;
    g_autoptr(BkData) owned = data;
    BkSpan bytes = bk_data_span(data);
    g_mutex_lock(&shelf->lock);
    bool written = write_at(shelf->file, offset, bytes);
    g_mutex_unlock(&shelf->lock);
    g_autoptr(BkData) shelved = bk_data_slice(shelf->mapped, offset, bytes.size);
    /* Not every system shows later writes through a private mapping. */
    return written && bk_data_equal(shelved, data) ? g_steal_pointer(&shelved)
                                                   : g_steal_pointer(&owned);
}

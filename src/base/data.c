#include "base/data.h"

#include "base/order.h"

#include <inttypes.h>
#include <xxhash.h>
#include <zlib.h>

#ifdef G_OS_UNIX
#include <sys/mman.h>
#include <unistd.h>
#endif

enum { CHUNK = 4 << 20 };

typedef struct Piece {
    GBytes *owner;
    BkSpan span;
    bool mapped;
    size_t offset; /* in the data */
} Piece;

struct BkData {
    size_t size;
    GArray *pieces; /* Piece, none empty */
    uint8_t *flat;  /* all pieces in one run; made on demand, set once */
};

static BkData *data_new(void) {
    BkData *data = g_atomic_rc_box_new0(BkData);
    data->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    return data;
}

static Piece *piece_at(const BkData *data, guint index) {
    return &g_array_index(data->pieces, Piece, index);
}

static void append(BkData *data, Piece piece) {
    if (piece.span.size == 0)
        return;
    piece.offset = data->size;
    data->size += piece.span.size;
    Piece *last = data->pieces->len ? piece_at(data, data->pieces->len - 1) : NULL;
    if (last && last->owner == piece.owner &&
        last->span.data + last->span.size == piece.span.data) {
        last->span.size += piece.span.size;
        return;
    }
    g_bytes_ref(piece.owner);
    g_array_append_val(data->pieces, piece);
}

static BkData *take_bytes(GBytes *bytes, bool mapped) {
    BkData *data = data_new();
    append(data, (Piece){bytes, {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)}, mapped});
    g_bytes_unref(bytes);
    return data;
}

BkData *bk_data_take(void *memory, size_t size) {
    return take_bytes(g_bytes_new_take(memory, size), false);
}

BkData *bk_data_take_array(GByteArray *array) {
    return take_bytes(g_byte_array_free_to_bytes(array), false);
}

BkData *bk_data_take_string(GString *string) {
    return take_bytes(g_string_free_to_bytes(string), false);
}

BkData *bk_data_take_mapping(GMappedFile *mapping) {
    BkData *data = take_bytes(g_mapped_file_get_bytes(mapping), true);
    g_mapped_file_unref(mapping);
    return data;
}

BkData *bk_data_copy(BkSpan span) {
    return take_bytes(g_bytes_new(span.data, span.size), false);
}

static int64_t last_offset_of(const void *piece) {
    return (int64_t)(((const Piece *)piece)->offset + ((const Piece *)piece)->span.size) - 1;
}

BkData *bk_data_slice(BkData *data, size_t offset, size_t size) {
    g_assert(offset <= data->size && size <= data->size - offset);
    BkData *slice = data_new();
    guint first = bk_first_at_least(data->pieces, sizeof(Piece), last_offset_of, (int64_t)offset);
    for (guint i = first; slice->size < size; i++) {
        Piece piece = *piece_at(data, i);
        size_t skipped = offset + slice->size - piece.offset;
        piece.span =
            bk_span_cut(piece.span, skipped, MIN(piece.span.size - skipped, size - slice->size));
        append(slice, piece);
    }
    return slice;
}

BkData *bk_data_join(BkData *const *parts, size_t count) {
    BkData *data = data_new();
    for (size_t part = 0; part < count; part++)
        for (guint i = 0; i < parts[part]->pieces->len; i++)
            append(data, *piece_at(parts[part], i));
    return data;
}

BkData *bk_data_ref(BkData *data) {
    return g_atomic_rc_box_acquire(data);
}

static void data_clear(void *item) {
    BkData *data = item;
    for (guint i = 0; i < data->pieces->len; i++)
        g_bytes_unref(piece_at(data, i)->owner);
    g_array_unref(data->pieces);
    g_free(data->flat);
}

static void data_release(void *data) {
    if (data)
        g_atomic_rc_box_release_full(data, data_clear);
}

void bk_data_unref(BkData *data) {
    data_release(data);
}

GPtrArray *bk_data_array_new(void) {
    return g_ptr_array_new_with_free_func(data_release);
}

GHashTable *bk_data_table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, data_release);
}

size_t bk_data_size(const BkData *data) {
    return data->size;
}

static bool copy_chunk(void *user, BkSpan chunk) {
    uint8_t **cursor = user;
    memcpy(*cursor, chunk.data, chunk.size);
    *cursor += chunk.size;
    return true;
}

BkSpan bk_data_span(BkData *data) {
    if (data->pieces->len == 0)
        return (BkSpan){(const uint8_t *)"", 0};
    if (data->pieces->len == 1)
        return piece_at(data, 0)->span;
    if (!g_atomic_pointer_get(&data->flat)) {
        uint8_t *flat = g_malloc(data->size);
        uint8_t *cursor = flat;
        bk_data_stream(data, copy_chunk, &cursor);
        if (!g_atomic_pointer_compare_and_exchange(&data->flat, NULL, flat))
            g_free(flat);
    }
    return (BkSpan){data->flat, data->size};
}

/* Safe on a read-only file mapping: the pages come back from the file when next read. */
static void drop_pages([[maybe_unused]] BkSpan mapped) {
#ifdef G_OS_UNIX
    size_t lead = (uintptr_t)mapped.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(mapped.data - lead), mapped.size + lead, MADV_DONTNEED);
#endif
}

void bk_data_rest(const BkData *data) {
    for (guint i = 0; i < data->pieces->len; i++)
        if (piece_at(data, i)->mapped)
            drop_pages(piece_at(data, i)->span);
}

bool bk_data_stream(const BkData *data, bool (*visit)(void *user, BkSpan chunk), void *user) {
    for (guint i = 0; i < data->pieces->len; i++) {
        const Piece *piece = piece_at(data, i);
        for (size_t done = 0; done < piece->span.size; done += CHUNK) {
            BkSpan chunk = bk_span_cut(piece->span, done, MIN(CHUNK, piece->span.size - done));
            bool go_on = visit(user, chunk);
            if (piece->mapped)
                drop_pages(chunk);
            if (!go_on)
                return false;
        }
    }
    return true;
}

static bool match_span(void *user, BkSpan chunk) {
    return bk_span_equal(bk_read_span(user, chunk.size), chunk);
}

typedef struct Comparison {
    BkData *other;
    size_t position;
} Comparison;

static bool match_chunk(void *user, BkSpan chunk) {
    Comparison *comparison = user;
    g_autoptr(BkData) other = bk_data_slice(comparison->other, comparison->position, chunk.size);
    comparison->position += chunk.size;
    if (other->pieces->len == 1 && piece_at(other, 0)->span.data == chunk.data)
        return true;
    return bk_data_stream(other, match_span, &(BkReader){.span = chunk});
}

bool bk_data_equal(BkData *a, BkData *b) {
    if (a->size != b->size)
        return false;
    /* Pieces that both share are passed over, so go by the one that is cut finer. */
    bool swap = a->pieces->len < b->pieces->len;
    return bk_data_stream(swap ? b : a, match_chunk, &(Comparison){swap ? a : b, 0});
}

static BkHash hash_text(XXH128_hash_t value) {
    BkHash hash;
    g_snprintf(hash.hex, sizeof hash.hex, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
    return hash;
}

static bool hash_chunk(void *state, BkSpan chunk) {
    return XXH3_128bits_update(state, chunk.data, chunk.size) == XXH_OK;
}

BkHash bk_data_hash(const BkData *data) {
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    bk_data_stream(data, hash_chunk, state);
    BkHash hash = hash_text(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    return hash;
}

BkHash bk_span_hash(BkSpan span) {
    return hash_text(XXH3_128bits(span.data, span.size));
}

static bool crc_chunk(void *user, BkSpan chunk) {
    uint32_t *crc = user;
    *crc = (uint32_t)crc32_z(*crc, chunk.data, chunk.size);
    return true;
}

uint32_t bk_data_crc32(const BkData *data) {
    uint32_t crc = 0;
    bk_data_stream(data, crc_chunk, &crc);
    return crc;
}

static bool sha1_chunk(void *checksum, BkSpan chunk) {
    g_checksum_update(checksum, chunk.data, (gssize)chunk.size);
    return true;
}

char *bk_data_sha1(const BkData *data) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    bk_data_stream(data, sha1_chunk, checksum);
    return g_strdup(g_checksum_get_string(checksum));
}

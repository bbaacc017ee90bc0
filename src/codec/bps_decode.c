/* Applying a BPS patch. See docs/formats/patches.md. */
#include "base/order.h"
#include "codec/patch.h"

enum { FOOTER = 12, MAX_NUMBER_BYTES = 8, SMALLEST_LOAN = 64 << 10 };

/* A long run that stays in the source. Its pages of the target are not touched, so cost nothing. */
typedef struct Loan {
    uint64_t at, from, length;
} Loan;

typedef struct Decoder {
    BkReader reader;
    BkSpan source;
    uint8_t *target;
    uint64_t size, done;
    int64_t cursors[4]; /* by action */
    GArray *loans;      /* Loan, in order */
} Decoder;

static uint64_t read_number(BkReader *reader) {
    uint64_t value = 0;
    for (uint32_t i = 0; i < MAX_NUMBER_BYTES && !reader->overrun; i++) {
        uint64_t byte = bk_read_uint(reader, 1, BK_LITTLE);
        value += ((byte & 0x7F) + (i > 0)) << (7 * i);
        if (byte & 0x80)
            return value;
    }
    reader->overrun = true;
    return 0;
}

static int64_t last_of(const void *loan) {
    return (int64_t)(((const Loan *)loan)->at + ((const Loan *)loan)->length) - 1;
}

/* Makes the target from `first` to before `end` readable. */
static void fill_in(Decoder *decoder, uint64_t first, uint64_t end) {
    const Loan *loans = (const void *)decoder->loans->data;
    for (guint i = bk_first_at_least(decoder->loans, sizeof(Loan), last_of, (int64_t)first);
         i < decoder->loans->len && loans[i].at < end; i++) {
        uint64_t start = MAX(first, loans[i].at), stop = MIN(end, loans[i].at + loans[i].length);
        memcpy(decoder->target + start,
               decoder->source.data + loans[i].from + (start - loans[i].at), stop - start);
    }
}

static BkData *join_loans(const GArray *loans, BkData *old, BkData *target) {
    g_autoptr(GPtrArray) parts = bk_data_array_new();
    size_t done = 0;
    for (guint i = 0; i < loans->len; i++) {
        Loan loan = g_array_index(loans, Loan, i);
        g_ptr_array_add(parts, bk_data_slice(target, done, loan.at - done));
        g_ptr_array_add(parts, bk_data_slice(old, loan.from, loan.length));
        done = loan.at + loan.length;
    }
    g_ptr_array_add(parts, bk_data_slice(target, done, bk_data_size(target) - done));
    return bk_data_join((BkData *const *)parts->pdata, parts->len);
}

static bool apply_action(Decoder *decoder) {
    uint64_t number = read_number(&decoder->reader), length = (number >> 2) + 1;
    BkBpsAction action = (BkBpsAction)(number & 3);
    uint64_t from = decoder->done;
    if (action >= BK_BPS_SOURCE_COPY) {
        uint64_t move = read_number(&decoder->reader);
        from = (uint64_t)decoder->cursors[action] + (move & 1 ? 0 - (move >> 1) : move >> 1);
        decoder->cursors[action] = (int64_t)(from + length);
    }
    if (decoder->reader.overrun || length > decoder->size - decoder->done)
        return false;
    uint8_t *out = decoder->target + decoder->done;
    if (action == BK_BPS_TARGET_READ) {
        BkSpan bytes = bk_read_span(&decoder->reader, length);
        memcpy(out, bytes.data, bytes.size);
    } else if (action != BK_BPS_TARGET_COPY) {
        if (!bk_span_holds(decoder->source, from, length))
            return false;
        if (length >= SMALLEST_LOAN)
            g_array_append_val(decoder->loans, ((Loan){decoder->done, from, length}));
        else
            memcpy(out, decoder->source.data + from, length);
    } else {
        if (from >= decoder->done)
            return false;
        fill_in(decoder, from, from + length);
        for (uint64_t i = 0; i < length; i++)
            out[i] = decoder->target[from + i];
    }
    decoder->done += length;
    return !decoder->reader.overrun;
}

static uint32_t stored_crc(BkSpan patch, size_t index) {
    return (uint32_t)bk_load(patch.data + patch.size - FOOTER + 4 * index, 4, BK_LITTLE);
}

static bool check_inputs(BkSpan patch, BkData *old, Decoder *decoder, const char *name,
                         BkDiag *diag) {
    g_autoptr(BkData) body = bk_data_copy(bk_span_cut(patch, 0, patch.size - 4));
    if (patch.size < 4 + FOOTER || bk_data_crc32(body) != stored_crc(patch, 2))
        return bk_error(diag, bk_at(name),
                        "the patch's own checksum is wrong; it is damaged or cut "
                        "off, so get it again");
    decoder->reader = (BkReader){.span = bk_span_cut(patch, 0, patch.size - FOOTER), .position = 4};
    uint64_t source_size = read_number(&decoder->reader);
    decoder->size = read_number(&decoder->reader);
    bk_read_span(&decoder->reader, read_number(&decoder->reader));
    uint32_t crc = bk_data_crc32(old);
    if (source_size != bk_data_size(old) || crc != stored_crc(patch, 0))
        return bk_error(diag, bk_at(name),
                        "this is for a file of %" PRIu64 " bytes with CRC-32 %08" PRIX32
                        ", found %zu bytes with %08" PRIX32 "; %s",
                        source_size, stored_crc(patch, 0), bk_data_size(old), crc,
                        crc == stored_crc(patch, 1) ? "that file is already patched"
                                                    : "give the original that it was made from");
    return decoder->size <= BK_PATCH_MAX_TARGET ||
           bk_error(diag, bk_at(name),
                    "a patched file may have 2 GiB at most; this gives %" PRIu64 " bytes",
                    decoder->size);
}

BkData *bk_bps_decode(BkSpan patch, BkData *old, const char *name, BkDiag *diag) {
    g_autoptr(GArray) loans = g_array_new(FALSE, FALSE, sizeof(Loan));
    Decoder decoder = {.source = bk_data_span(old), .loans = loans};
    if (!check_inputs(patch, old, &decoder, name, diag))
        return NULL;
    if (!(decoder.target = g_try_malloc(decoder.size + 1))) {
        bk_error(diag, bk_at(name), "there is no memory for the %" PRIu64 " bytes that this gives",
                 decoder.size);
        return NULL;
    }
    g_autoptr(BkData) target = bk_data_take(decoder.target, decoder.size);
    bool ok = !decoder.reader.overrun;
    while (ok && bk_reader_left(&decoder.reader))
        ok = apply_action(&decoder);
    g_autoptr(BkData) result = join_loans(loans, old, target);
    if (ok && decoder.done == decoder.size && bk_data_crc32(result) == stored_crc(patch, 1))
        return g_steal_pointer(&result);
    bk_error(diag, bk_at_offset(name, decoder.reader.position),
             "this patch does not give the file that it promises; ask its author for another");
    return NULL;
}

/* Filling in what depends on positions: fixups, references and checksums. */
#include "base/order.h"
#include "link/internal.h"

static bool check_field(const BkFixup *fixup, int64_t value, BkDiag *diag) {
    const BkField *field = fixup->field;
    if (bk_range_holds(field->limits, value))
        return true;
    return bk_error(diag, fixup->place,
                    "%s must be from %" PRId64 " to %" PRId64 ", found %" PRId64 "%s%s",
                    field->what, field->limits.first, field->limits.last, value,
                    field->advice ? "; " : "", field->advice ? field->advice : "");
}

static bool apply_fixup(BkSpace *space, BkFragment *fragment, const BkFixup *fixup, BkDiag *diag) {
    int64_t value;
    if (!bk_symbols_evaluate(fixup->symbols, fixup->value, fixup->place, diag, &value))
        return false;
    int64_t offset = fragment->offset + fixup->at;
    uint8_t *bytes = fragment->bytes->data + fixup->at;
    uint64_t stored = (uint64_t)value - (uint64_t)fixup->minus;
    if (fixup->field) {
        if (!check_field(fixup, (int64_t)stored, diag))
            return false;
        bk_store(bytes, fixup->field->size, fixup->field->endian, stored);
    } else {
        if (!bk_pointer_encode(fixup->pointer, value, offset, &stored))
            return bk_error(
                diag, fixup->place,
                "this pointer cannot reach offset 0x%" PRIX64 "; move its target nearer", value);
        bk_store(bytes, fixup->pointer->size, fixup->pointer->endian, stored);
    }
    if (space->vacated->len && bk_expr_is_symbolic(fixup->value))
        g_hash_table_add(space->symbolic, GSIZE_TO_POINTER(offset));
    return true;
}

bool bk_space_apply_fixups(BkSpace *space, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < space->fragments->len; i++) {
        BkFragment *fragment = space->fragments->pdata[i];
        for (guint j = 0; j < fragment->fixups->len; j++)
            ok &= apply_fixup(space, fragment, &g_array_index(fragment->fixups, BkFixup, j), diag);
        if (space->image)
            bk_image_write(space->image, (size_t)fragment->offset, bk_span_of(fragment->bytes));
    }
    return ok;
}

static bool apply_reference(BkSpace *space, const BkReference *reference, BkDiag *diag) {
    const BkPointerFormat *format = &reference->format;
    BkPointerSite site;
    if (!bk_space_where_site(space, format->size, reference->site, &site) ||
        (!reference->always && !bk_space_left_alone(space, format->size, reference->site)))
        return true;
    BkPlace place = bk_at_offset(space->name, (uint64_t)reference->site.bytes[0]);
    int64_t target;
    if (!bk_space_where_target(reference->target_space, reference->target, &target))
        return bk_error(diag, place,
                        "this points at offset 0x%04" PRIX64 ", which was deleted or rewritten; "
                        "keep that line and its address mark, or change the pointer",
                        reference->target);
    bool site_matters = format->relative && site.bytes[0] != reference->site.bytes[0];
    if (target == reference->target && !site_matters && !reference->always)
        return true;
    uint64_t stored;
    if (!bk_pointer_encode(format, target, site.bytes[0], &stored))
        return bk_error(diag, place,
                        "this pointer cannot reach its target's new offset, 0x%04" PRIX64
                        "; make room nearer to it",
                        target);
    uint8_t bytes[BK_POINTER_MAX_SIZE];
    bk_store(bytes, format->size, format->endian, stored);
    for (uint32_t i = 0; i < format->size; i++)
        bk_image_write(space->image, (size_t)site.bytes[i], (BkSpan){&bytes[i], 1});
    return true;
}

/* New targets go last: one stored earlier could equal the old value, and pass for untouched. */
bool bk_space_apply_references(BkSpace *space, BkDiag *diag) {
    bool ok = true;
    for (int always = 0; always <= 1; always++) {
        for (guint i = 0; i < space->references->len; i++) {
            const BkReference *reference = &g_array_index(space->references, BkReference, i);
            ok &= reference->always != always || apply_reference(space, reference, diag);
        }
    }
    return ok;
}

/* A checksum inside another's range must be stored first, and has the smaller range. */
static int compare_coverage(const void *a, const void *b) {
    const BkChecksum *left = a, *right = b;
    return BK_ORDER(bk_range_size(left->covers), bk_range_size(right->covers));
}

static void apply_checksum(BkSpace *space, const BkChecksum *checksum) {
    BkSpan old = bk_data_span(space->original);
    g_autoptr(GByteArray) covered = g_byte_array_new();
    bool changed = checksum->always;
    for (int64_t at = checksum->covers.first; at <= MIN(checksum->covers.last, space->size - 1);
         at++) {
        uint8_t byte = bk_image_byte(space->image, (size_t)at);
        changed |= (size_t)at >= old.size || byte != old.data[at];
        bool own = bk_range_holds(bk_range_sized(checksum->at, checksum->size), at);
        bk_write_fill(covered, own ? 0 : byte, 1);
    }
    if (!changed)
        return;
    uint8_t bytes[sizeof(uint64_t)];
    bk_store(bytes, checksum->size, checksum->endian,
             checksum->compute(checksum->user, bk_span_of(covered)));
    bk_image_write(space->image, (size_t)checksum->at, (BkSpan){bytes, checksum->size});
}

void bk_space_apply_checksums(BkSpace *space) {
    g_array_sort(space->checksums, compare_coverage);
    for (guint i = 0; i < space->checksums->len; i++)
        apply_checksum(space, &g_array_index(space->checksums, BkChecksum, i));
}

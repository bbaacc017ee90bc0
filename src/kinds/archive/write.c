/* Laying an archive out again. Members keep their order, and the bytes between them. */
#include "base/order.h"
#include "files/names.h"
#include "kinds/archive/archive.h"

typedef struct Writer {
    const BkArchive *old;
    BkArchive new; /* a copy with members and a table of its own */
    BkData *const *contents;
    GPtrArray *stored; /* BkData by member, before `mask`; NULL where it is unchanged */
} Writer;

bool bk_archive_check_writable(const BkArchive *archive, BkDiag *diag) {
    return archive->format->write ||
           bk_error(diag, bk_at(archive->path),
                    "a %s archive is signed, so bunkai cannot write one; give the new files to a "
                    "patch loader instead",
                    archive->format->name);
}

bool bk_archive_enter(BkArchive *archive, const char *name, BkDiag *diag) {
    g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    g_autofree char *stored = g_convert(composed, -1, "CP932", "UTF-8", NULL, NULL, NULL);
    const char *fault = stored ? NULL : "it has characters that CP932 lacks";
    if (stored && !g_hash_table_insert(archive->by_name, bk_name_fold(name),
                                       GUINT_TO_POINTER(archive->members->len + 1)))
        fault = "another file has it too, but for case";
    if (!fault)
        fault = archive->format->enter(archive, bk_archive_add(archive, bk_span_of_text(stored)));
    return !fault ||
           bk_error(diag, bk_at(name), "a %s archive cannot store this name: %s; rename it",
                    archive->format->name, fault);
}

static bool pack_member(void *user, size_t index, BkDiag *diag) {
    Writer *writer = user;
    const BkArchive *archive = writer->old;
    const BkArchiveFormat *format = archive->format;
    BkData *contents = writer->contents[index];
    BkMember *member = bk_archive_member(&writer->new, index);
    if (!contents)
        return true;
    member->size = bk_data_size(contents);
    if (member->size > format->max_member_size)
        return bk_error(diag, bk_at(archive->path),
                        "%s has %" PRIu64 " bytes, but a member of a %s archive may have %" PRIu64
                        " at most; make it smaller",
                        member->name, member->size, format->name, format->max_member_size);
    BkData **agreed = (BkData **)&writer->stored->pdata[index];
    for (guint i = 0; i < archive->variants->len; i++) {
        BkPacking packing = {archive, bk_archive_variant(archive, i), *member};
        g_autoptr(BkData) stored =
            format->pack ? format->pack(&packing, contents) : bk_data_ref(contents);
        if (*agreed && !bk_data_equal(*agreed, stored))
            return bk_archive_refuse_doubt(archive, member, diag) != NULL;
        if (!*agreed)
            *agreed = g_steal_pointer(&stored);
        *member = packing.member;
    }
    member->stored_size = bk_data_size(*agreed);
    bk_data_rest(contents);
    return true;
}

static BkData *placed_bytes(const Writer *writer, size_t index, BkShelf *shelf) {
    const BkArchive *old = writer->old;
    const BkMember *was = bk_archive_member(old, index),
                   *is = bk_archive_member(&writer->new, index);
    BkData *fresh = writer->stored->pdata[index];
    g_autoptr(BkData) stored =
        fresh ? bk_data_ref(fresh) : bk_data_slice(old->data, was->offset, was->stored_size);
    if (!old->format->mask || (!fresh && was->offset == is->offset))
        return g_steal_pointer(&stored);
    BkSpan span = bk_data_span(stored);
    uint8_t *bytes = g_memdup2(span.data, span.size);
    if (!fresh)
        old->format->mask(old, was, bytes, span.size);
    old->format->mask(old, is, bytes, span.size);
    bk_data_rest(stored);
    return bk_shelf_put(shelf, is->offset, bk_data_take(bytes, span.size));
}

static int compare_offsets(const void *a, const void *b) {
    const BkMember *left = *(const BkMember *const *)a, *right = *(const BkMember *const *)b;
    if (left->offset != right->offset)
        return BK_ORDER(left->offset, right->offset);
    return BK_ORDER(left, right);
}

static uint64_t keep_gap(const BkArchive *old, uint64_t from, uint64_t to, GPtrArray *pieces) {
    if (to <= from)
        return 0;
    g_ptr_array_add(pieces, bk_data_slice(old->data, from, to - from));
    return to - from;
}

/* Gives the members their offsets, and appends their bytes. */
static void place_members(Writer *writer, size_t head_size, GPtrArray *pieces) {
    const BkArchive *old = writer->old;
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    uint64_t most = head_size + old->data_end;
    for (guint i = 0; i < old->members->len; i++) {
        g_ptr_array_add(in_order, bk_archive_member(old, i));
        most += bk_archive_member(&writer->new, i)->stored_size;
    }
    g_autoptr(BkShelf) shelf = old->format->mask ? bk_shelf_new(most) : NULL;
    g_ptr_array_sort(in_order, compare_offsets);
    uint64_t read = head_size, written = head_size;
    for (guint i = 0; i < in_order->len; i++) {
        const BkMember *was = in_order->pdata[i];
        size_t index = (size_t)(was - bk_archive_member(old, 0));
        BkMember *is = bk_archive_member(&writer->new, index);
        is->offset = written += keep_gap(old, read, was->offset, pieces);
        g_ptr_array_add(pieces, placed_bytes(writer, index, shelf));
        written += is->stored_size;
        read = MAX(read, was->offset + was->stored_size);
    }
    writer->new.data_end = written + keep_gap(old, read, old->data_end, pieces);
}

static BkData *lay_out(Writer *writer) {
    const BkArchive *old = writer->old;
    size_t head_size = old->format->head_size(old);
    uint8_t *head = g_malloc0(head_size);
    if (old->data && head_size)
        memcpy(head, bk_data_span(old->data).data, MIN(head_size, bk_data_size(old->data)));
    g_autoptr(GPtrArray) pieces = bk_data_array_new();
    g_ptr_array_add(pieces, NULL);
    place_members(writer, head_size, pieces);
    GByteArray *tail = g_byte_array_new();
    old->format->write(&writer->new, head, tail);
    pieces->pdata[0] = bk_data_take(head, head_size);
    g_ptr_array_add(pieces, bk_data_take_array(tail));
    return bk_data_join((BkData *const *)pieces->pdata, pieces->len);
}

static bool check_count(const BkArchive *archive, BkDiag *diag) {
    int64_t most = bk_yaml_int(bk_archive_variant(archive, 0)->spec, "max_members",
                               archive->format->max_members);
    return archive->data || archive->members->len <= most ||
           bk_error(diag, bk_at(archive->path),
                    "this archive may have %" PRId64 " members at most, found %u; leave some out",
                    most, archive->members->len);
}

BkData *bk_archive_write(const BkArchive *archive, BkData *const *contents, const BkWork *work,
                         BkDiag *diag) {
    const BkArchiveFormat *format = archive->format;
    g_autoptr(GArray) members = g_array_copy(archive->members);
    g_autoptr(GByteArray) table = g_byte_array_new();
    g_autoptr(GPtrArray) stored = bk_data_array_new();
    bk_write_span(table, bk_span_of(archive->table));
    g_ptr_array_set_size(stored, (gint)members->len);
    Writer writer = {archive, *archive, contents, stored};
    writer.new.members = members;
    writer.new.table = table;
    if (!bk_archive_check_writable(archive, diag) || !check_count(archive, diag) ||
        !bk_parallel_for(work, "packing", members->len, pack_member, &writer, diag))
        return NULL;
    g_autoptr(BkData) data = lay_out(&writer);
    if (bk_data_size(data) <= format->max_size)
        return g_steal_pointer(&data);
    bk_error(diag, bk_at(archive->path),
             "this would have %zu bytes, but a %s archive may have %" PRIu64
             " at most; make its members smaller",
             bk_data_size(data), format->name, format->max_size);
    return NULL;
}

/* Reading an archive's table and its members. */
#include "files/names.h"
#include "kinds/archive/archive.h"

/* Members may share bytes, but a small file must not ask for endless work. */
enum { MAX_SHARING = 4, MAX_EXPANSION = 1024 };

BkArchive *bk_archive_new(const BkArchiveFormat *format, const BkNode *node, BkDiag *diag) {
    g_autoptr(BkArchive) archive = g_new0(BkArchive, 1);
    archive->format = format;
    archive->arena = bk_arena_new();
    archive->path = bk_arena_copy(archive->arena, node->path);
    archive->members = g_array_new(FALSE, TRUE, sizeof(BkMember));
    archive->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    archive->table = g_byte_array_new();
    archive->variants = g_array_new(FALSE, TRUE, sizeof(BkVariant));
    return bk_archive_load_keys(archive, node, diag) ? g_steal_pointer(&archive) : NULL;
}

void bk_archive_free(BkArchive *archive) {
    if (!archive)
        return;
    g_array_unref(archive->members);
    g_array_unref(archive->variants);
    g_hash_table_unref(archive->by_name);
    g_byte_array_unref(archive->table);
    bk_data_unref(archive->data);
    bk_shelf_free(archive->shelf);
    bk_arena_free(archive->arena);
    g_free(archive);
}

BkMember *bk_archive_add(BkArchive *archive, BkSpan name) {
    g_array_set_size(archive->members, archive->members->len + 1);
    BkMember *member = bk_archive_member(archive, archive->members->len - 1);
    if (name.data) {
        member->stored_name = bk_arena_text(archive->arena, (const char *)name.data, name.size);
        g_autofree char *utf8 = g_strdelimit(bk_name_to_utf8(member->stored_name), "\\", '/');
        member->name = bk_arena_copy(archive->arena, utf8);
    }
    return member;
}

static bool check_places(BkArchive *archive, BkDiag *diag) {
    uint64_t total = 0, end = archive->data_end;
    size_t start = archive->format->sized_by_order || !archive->format->head_size
                       ? 0
                       : archive->format->head_size(archive);
    for (guint i = 0; i < archive->members->len; i++) {
        BkMember *member = bk_archive_member(archive, i);
        if (archive->format->sized_by_order)
            member->stored_size =
                (i + 1 < archive->members->len ? member[1].offset : end) - member->offset;
        if (member->offset > end || member->stored_size > end - member->offset ||
            (member->offset < start && member->stored_size))
            return bk_error(diag, bk_at(archive->path),
                            "member %u (%s) lies outside the archive's %" PRIu64
                            " bytes of data; the file is cut short or damaged, so copy it afresh",
                            i + 1, member->name ? member->name : "unnamed", end);
        total += member->stored_size;
    }
    return total <= MAX_SHARING * end ||
           bk_error(diag, bk_at(archive->path),
                    "the members lie on top of each other; the table is damaged");
}

/* No format packs this tightly alone, but each archive in an archive multiplies. */
static bool check_expansion(BkArchive *archive, const BkNode *node, BkDiag *diag) {
    const BkArchive *outer = NULL;
    for (const BkNode *above = node->parent; above && !outer; above = above->parent)
        outer = bk_archive_of(above);
    double total = 0;
    for (guint i = 0; i < archive->members->len; i++)
        total += (double)bk_archive_member(archive, i)->size;
    archive->expansion = total / (double)bk_data_size(node->data) * (outer ? outer->expansion : 1);
    return !outer || node->twin_of || archive->expansion <= (double)MAX_EXPANSION ||
           bk_error(diag, bk_at(archive->path),
                    "archives inside archives may expand %d times at most; extract this one first",
                    MAX_EXPANSION);
}

static void make_shelf(BkArchive *archive) {
    uint64_t total = 0;
    for (guint i = 0; i < archive->members->len; i++) {
        bk_archive_member(archive, i)->shelf_offset = total;
        total += bk_archive_member(archive, i)->size;
    }
    if (archive->format->unpack || archive->format->mask)
        archive->shelf = bk_shelf_new(total);
}

/* Built bytes are read with the keys that they were written with. */
static bool settle_keys(BkArchive *archive, const BkNode *node, BkDiag *diag) {
    const BkArchive *original = node->twin_of ? node->twin_of->model : NULL;
    if (!original)
        return bk_archive_choose_variant(archive, node->options, diag);
    g_array_set_size(archive->variants, 0);
    g_array_append_vals(archive->variants, original->variants->data, 1);
    return true;
}

BkArchive *bk_archive_read(const BkArchiveFormat *format, const BkNode *node, BkDiag *diag) {
    g_autoptr(BkArchive) archive = bk_archive_new(format, node, diag);
    if (!archive)
        return NULL;
    archive->data = bk_data_ref(node->data);
    archive->data_end = bk_data_size(node->data);
    const char *fault = format->read(archive, bk_data_span(node->data));
    if (fault) {
        bk_error(diag, bk_at(node->path),
                 "cannot read this %s archive: %s; it is cut short or damaged, so copy it afresh",
                 format->name, fault);
        return NULL;
    }
    if (!check_places(archive, diag) || !check_expansion(archive, node, diag))
        return NULL;
    bk_archive_name_hashes(archive, node->options);
    if (!node->twin_of)
        make_shelf(archive);
    for (guint i = archive->members->len; i-- > 0;)
        g_hash_table_insert(archive->by_name, bk_name_fold(bk_archive_member(archive, i)->name),
                            GUINT_TO_POINTER(i + 1));
    return settle_keys(archive, node, diag) ? g_steal_pointer(&archive) : NULL;
}

int64_t bk_archive_find(const BkArchive *archive, const char *name) {
    g_autofree char *folded = bk_name_fold(name);
    return (int64_t)GPOINTER_TO_UINT(g_hash_table_lookup(archive->by_name, folded)) - 1;
}

BkData *bk_archive_unpack(BkPacking *packing, size_t size) {
    const BkArchive *archive = packing->archive;
    const BkMember *member = &packing->member;
    g_autoptr(BkData) stored =
        bk_data_slice(archive->data, member->offset, MIN(member->stored_size, size));
    if (!archive->format->mask && !archive->format->unpack)
        return g_steal_pointer(&stored);
    BkData *contents;
    if (archive->format->mask) {
        BkSpan span = bk_data_span(stored);
        uint8_t *bytes = g_memdup2(span.data, span.size);
        archive->format->mask(archive, member, bytes, span.size);
        contents = bk_data_take(bytes, span.size);
    } else {
        contents = archive->format->unpack(packing, stored);
    }
    bk_data_rest(stored);
    return contents;
}

BkData *bk_archive_unpack_member(const BkArchive *archive, size_t index, BkDiag *diag) {
    const BkMember *member = bk_archive_member(archive, index);
    g_autoptr(BkData) agreed = NULL;
    for (guint i = 0; i < archive->variants->len; i++) {
        BkPacking packing = {archive, bk_archive_variant(archive, i), *member};
        g_autoptr(BkData) contents = bk_archive_unpack(&packing, SIZE_MAX);
        if (!contents) {
            bk_error(diag, bk_at_offset(archive->path, member->offset),
                     "%s %s; it is damaged%s, so copy the archive afresh", member->name,
                     packing.fault, archive->format->has_keys ? " or has other keys" : "");
            return NULL;
        }
        if (agreed && !bk_data_equal(agreed, contents))
            return bk_archive_refuse_doubt(archive, member, diag);
        if (!agreed)
            agreed = g_steal_pointer(&contents);
    }
    return g_steal_pointer(&agreed);
}

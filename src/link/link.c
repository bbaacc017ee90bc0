#include "link/internal.h"

struct BkLink {
    GPtrArray *spaces;
    BkArena *arena;
};

static void free_fragment(void *item) {
    BkFragment *fragment = item;
    g_byte_array_unref(fragment->bytes);
    g_array_unref(fragment->fixups);
    g_free(fragment);
}

static void free_space(void *item) {
    BkSpace *space = item;
    bk_data_unref(space->original);
    bk_data_unref(space->built);
    bk_image_free(space->image);
    g_ptr_array_unref(space->fragments);
    g_hash_table_unref(space->symbolic);
    g_hash_table_unref(space->landings);
    GArray *arrays[] = {space->free,      space->origins, space->references,
                        space->checksums, space->vacated, space->shifted};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(space);
}

BkLink *bk_link_new(void) {
    BkLink *link = g_new(BkLink, 1);
    *link = (BkLink){g_ptr_array_new_with_free_func(free_space), bk_arena_new()};
    return link;
}

void bk_link_free(BkLink *link) {
    if (!link)
        return;
    g_ptr_array_unref(link->spaces);
    bk_arena_free(link->arena);
    g_free(link);
}

BkArena *bk_link_arena(BkLink *link) {
    return link->arena;
}

BkSpace *bk_link_add_space(BkLink *link, const char *name, BkData *original) {
    BkSpace *space = g_new(BkSpace, 1);
    *space = (BkSpace){
        .link = link,
        .name = name,
        .original = bk_data_ref(original),
        .size = (int64_t)bk_data_size(original),
        .max_size = (int64_t)bk_data_size(original),
        .free = bk_ranges_new(),
        .fragments = g_ptr_array_new_with_free_func(free_fragment),
        .landings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .origins = g_array_new(FALSE, FALSE, sizeof(BkOrigin)),
        .references = g_array_new(FALSE, FALSE, sizeof(BkReference)),
        .checksums = g_array_new(FALSE, FALSE, sizeof(BkChecksum)),
        .vacated = bk_ranges_new(),
        .symbolic = g_hash_table_new(NULL, NULL),
        .shifted = bk_ranges_new(),
    };
    g_ptr_array_add(link->spaces, space);
    return space;
}

BkFragment *bk_space_add_fragment(BkSpace *space, int64_t offset, BkPlace place, const char *what) {
    BkFragment *fragment = g_new(BkFragment, 1);
    *fragment = (BkFragment){.place = place,
                             .what = what,
                             .bytes = g_byte_array_new(),
                             .fixups = g_array_new(FALSE, FALSE, sizeof(BkFixup)),
                             .offset = offset,
                             .window = {0, INT64_C(1) << 40},
                             .align = 1};
    g_ptr_array_add(space->fragments, fragment);
    return fragment;
}

void bk_space_put(BkSpace *space, int64_t offset, BkSpan bytes, BkPlace place) {
    BkSpan old = bk_data_span(space->original);
    size_t start = 0;
    for (size_t i = 0; i <= bytes.size; i++) {
        size_t at = (size_t)offset + i;
        if (i < bytes.size && (at >= old.size || old.data[at] != bytes.data[i]))
            continue;
        if (i > start) {
            BkFragment *run = bk_space_add_fragment(space, offset + (int64_t)start, place, "this");
            bk_write_span(run->bytes, bk_span_cut(bytes, start, i - start));
        }
        start = i + 1;
    }
}

void bk_space_add_reference(BkSpace *space, BkReference reference) {
    if (!reference.target_space)
        reference.target_space = space;
    g_array_append_val(space->references, reference);
}

void bk_space_add_checksum(BkSpace *space, BkChecksum checksum) {
    g_array_append_val(space->checksums, checksum);
}

static bool for_each_space(BkLink *link, bool (*step)(BkSpace *, BkDiag *), BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < link->spaces->len; i++)
        ok &= step(link->spaces->pdata[i], diag);
    return ok;
}

bool bk_link_run(BkLink *link, BkDiag *diag) {
    bool placed = for_each_space(link, bk_space_place, diag);
    for (guint i = 0; i < link->spaces->len; i++) {
        BkSpace *space = link->spaces->pdata[i];
        bk_space_index_origins(space);
        if (placed)
            space->image = bk_image_new(space->original, (size_t)space->size);
    }
    /* Fixups are evaluated even if placing failed, so that one run reports both. */
    if (!for_each_space(link, bk_space_apply_fixups, diag) || !placed ||
        !for_each_space(link, bk_space_apply_references, diag))
        return false;
    for (guint i = 0; i < link->spaces->len; i++) {
        BkSpace *space = link->spaces->pdata[i];
        bk_space_apply_checksums(space);
        space->built = bk_image_data(space->image);
    }
    return true;
}

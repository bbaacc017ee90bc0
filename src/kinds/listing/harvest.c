/* From a listing into the notes. */
#include "kinds/listing/outline.h"

static bool check_distinct_labels(const BkOutline *mine, const char *file, BkDiag *diag) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    for (guint i = 0; i < mine->lines->len; i++) {
        BkLine *line = bk_outline_line(mine, i);
        if (line->type != BK_LINE_LABEL)
            continue;
        const BkLine *earlier = g_hash_table_lookup(seen, line->text);
        if (earlier)
            ok = bk_error(diag, bk_at_line(file, line->number),
                          "'%s' is already defined on line %" PRIu32 "; rename one of them",
                          line->text, earlier->number);
        g_hash_table_insert(seen, (char *)line->text, line);
    }
    return ok;
}

bool bk_listing_harvest(const BkRevision *file, BkNotes *notes, BkDiag *diag) {
    g_autoptr(BkOutline) base = bk_outline_new(file->base, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(file->mine, base);
    if (!check_distinct_labels(mine, file->name, diag))
        return false;
    for (guint i = 0; i < mine->lines->len; i++) {
        const BkLine *line = bk_outline_line(mine, i);
        if (line->type != BK_LINE_STATEMENT || line->address < 0)
            continue;
        const BkAnnotation *was = bk_outline_get(base->annotations, line->address);
        const BkAnnotation *now = bk_outline_get(mine->annotations, line->address);
        if (now->name && g_strcmp0(was->name, now->name) != 0)
            bk_notes_set(notes, file->node, line->address, "name", was->name, now->name, diag);
        if (g_strcmp0(was->above, now->above) != 0)
            bk_notes_set(notes, file->node, line->address, "above", was->above, now->above, diag);
        if (g_strcmp0(was->comment, now->comment) != 0)
            bk_notes_set(notes, file->node, line->address, "comment", was->comment, now->comment,
                         diag);
    }
    return true;
}

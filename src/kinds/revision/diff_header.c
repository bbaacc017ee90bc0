/* `diff` of what a program has besides its lines: the fields of its header, and relocations. */
#include "kinds/revision/differ.h"

static void add_field_line(BkDiffer *differ, char sign, const BkSketchField *field) {
    g_autofree char *text = g_strdup_printf(
        field->type == BK_FIELD_HASH ? "%s, with hash %08" PRIX32 : "%s 0x%04" PRIX32, field->name,
        field->value);
    bk_differ_add_line(differ, sign, -1, text);
}

static void compare_fields(BkDiffer *differ, const BkPairing *pairing) {
    const GArray *old = pairing->old.sketch->fields, *now = pairing->now.sketch->fields;
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < now->len; i++)
        g_hash_table_insert(unmatched, (char *)g_array_index(now, BkSketchField, i).name,
                            &g_array_index(now, BkSketchField, i));
    for (guint i = 0; i < old->len; i++) {
        const BkSketchField *before = &g_array_index(old, BkSketchField, i),
                            *after = g_hash_table_lookup(unmatched, before->name);
        int64_t expected =
            before->type == BK_FIELD_ADDRESS ? bk_pairing_label(pairing, before->value) : -1;
        g_hash_table_remove(unmatched, before->name);
        if (after && after->value == (expected < 0 ? before->value : expected))
            continue;
        add_field_line(differ, '-', before);
        if (after)
            add_field_line(differ, '+', after);
    }
    for (guint i = 0; i < now->len; i++)
        if (g_hash_table_contains(unmatched, g_array_index(now, BkSketchField, i).name))
            add_field_line(differ, '+', &g_array_index(now, BkSketchField, i));
}

/* Each goes with its line, so their order and spelling in the file do not matter. */
static void compare_relocations(BkDiffer *differ, const BkPairing *pairing) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < pairing->old.count; i++) {
        uint32_t partner = pairing->old.partners[i];
        const BkSketchLine *old = &pairing->old.lines[i];
        if (partner == BK_UNMATCHED || old->relocations == pairing->now.lines[partner].relocations)
            continue;
        bool is_lost = old->relocations > pairing->now.lines[partner].relocations;
        const BkPairingSide *side = is_lost ? &pairing->old : &pairing->now;
        const BkSketchLine *line = &side->lines[is_lost ? i : partner];
        g_string_truncate(text, 0);
        if (line->type != BK_SKETCH_BYTE)
            side->sketch->print(side->sketch->user, line->address, text);
        bk_differ_add_line(differ, is_lost ? '-' : '+', line->address, text->str);
    }
}

static void add_if_changed(BkDiffer *differ, const BkCounterparts *pair, const char *what) {
    if (!differ->lines->len)
        return;
    differ->result.differs = true;
    bk_differ_add(differ, what, BK_CHANGED, (BkDiffPlace){pair->old->path, NULL, -1},
                  (BkDiffPlace){pair->now->path, NULL, -1});
}

void bk_differ_compare_headers(BkDiffer *differ, const BkCounterparts *pair) {
    if (differ->options->shared)
        return;
    compare_fields(differ, pair->pairing);
    add_if_changed(differ, pair, "header");
    compare_relocations(differ, pair->pairing);
    add_if_changed(differ, pair, "relocations");
}

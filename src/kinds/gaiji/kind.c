/* The kind `gaiji`: a BFNT font whose labels are translated through the catalogue. The model is a
 * BkBitmapModel. */
#include "kinds/gaiji/gaiji.h"
#include "project/describe.h"

static BkMenus *menus_of(const BkNode *node, const BkBitmapModel *model, BkDiag *diag) {
    g_autofree uint8_t *pens = bk_bitmap_pens(model);
    return bk_menus_new(node->options, pens, diag);
}

static void *decode(BkNode *node, BkDiag *diag) {
    BkBitmapModel *model = bk_bitmap_decode(node, &bk_bitmap_bfnt, diag);
    g_autoptr(BkMenus) menus = model && bk_gaiji_check_font(&model->bitmap, node->path, diag)
                                   ? menus_of(node, model, diag)
                                   : NULL;
    if (!menus)
        g_clear_pointer(&model, bk_bitmap_free);
    return model;
}

static void strings(const BkNode *node, BkStrings *out) {
    g_autoptr(BkMenus) menus = menus_of(node, node->model, NULL);
    for (size_t i = 0; i < menus->label_count; i++) {
        const BkMenuLabel *label = &menus->labels[i];
        g_autofree char *text = g_strstrip(g_strdup(label->text));
        g_autofree char *comment = g_strdup_printf(
            "A menu label of %" PRIu32 " pixels at most; %" PRIu32 " to be centred.",
            label->cells * BK_GAIJI_SIDE, bk_menus_centred_room(menus, label));
        if (label->is_drawn && label->cells)
            bk_strings_add(out, label->name, text, comment);
    }
}

bool bk_menus_translate(BkMenus *menus, const BkNode *node, BkDiag *diag) {
    g_autoptr(BkMenus) original = menus_of(node, node->model, NULL);
    bool ok = true;
    for (size_t i = 0; i < menus->label_count; i++) {
        BkMenuLabel *label = &menus->labels[i];
        const BkTranslation *translation = bk_node_translation(node, label->name);
        if (!translation)
            continue;
        if (memcmp(bk_gaiji_glyph(menus, label->id), bk_gaiji_glyph(original, label->id),
                   label->cells * BK_GAIJI_SIDE * sizeof *menus->glyphs) != 0)
            ok = bk_error(diag, translation->place,
                          "this label is translated, and also redrawn in %s.png; undo one of the "
                          "two",
                          node->name);
        label->text = translation->text;
        label->place = translation->place;
        label->is_new = true;
    }
    return ok;
}

static void *import(const BkNode *node, BkImport *in, BkDiag *diag) {
    BkBitmapModel *model = bk_bitmap_import(node, in, diag);
    if (!model || !node->translations)
        return model;
    g_autoptr(BkMenus) menus = menus_of(node, model, diag);
    BkTypeface face = bk_typeface_of(node->options, node->tree->profile);
    if (bk_menus_translate(menus, node, diag) && bk_menus_fit(menus, &face, diag))
        bk_menus_store(menus, model->pens);
    else
        g_clear_pointer(&model, bk_bitmap_free);
    return model;
}

static void show_preview(void *out, const char *title, const BkPicture *picture) {
    bk_show_picture(out, &(BkShownPicture){title, picture});
}

static void describe_report(const BkGaijiReport *report, BkDescription *out) {
    bk_show_table(out, "Labels",
                  (const char *[]){"Name", "Text", "Column", "Row", "Off centre by", NULL});
    for (size_t i = 0; i < report->string_count; i++) {
        const BkGaijiString *string = &report->strings[i];
        bk_show_cell(out, "%s", string->name);
        bk_show_cell(out, "%s", string->text);
        bk_show_cell(out, "%" PRIu32, string->column);
        bk_show_cell(out, "%" PRIu32, string->row);
        if (string->has_error)
            bk_show_cell(out, "%+.1f", string->error);
        else
            bk_show_cell(out, "%s", "");
    }
    bk_show_table(out, "Gaiji that no label uses", (const char *[]){"IDs", "Text", NULL});
    for (const BkGaijiRun *run = report->unused; run < report->unused + report->unused_count;
         run++) {
        bk_show_cell(out, "0x%02" PRIX64 "..0x%02" PRIX64, run->ids.first, run->ids.last);
        bk_show_cell(out, "%s", run->text ? run->text : "");
    }
}

static bool describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    g_autoptr(BkMenus) menus = menus_of(node, node->model, NULL);
    g_autoptr(BkGaijiReport) report = bk_menus_survey(menus);
    if (!bk_bitmap_describe(node, out, diag))
        return false;
    bk_menus_preview(menus, show_preview, out);
    describe_report(report, out);
    return true;
}

const BkKind bk_kind_gaiji = {
    .name = "gaiji",
    .summary = "A BFNT font of 256 gaiji, as a PNG. Its labels go through the catalogue, and a "
               "translation is set in the label's own cells.",
    .keys = bk_gaiji_keys,
    .decode = decode,
    .free_model = bk_bitmap_free,
    .export = bk_bitmap_export,
    .strings = strings,
    .import = import,
    .equal = bk_bitmap_equal,
    .encode = bk_bitmap_encode,
    .describe = describe,
};

/* Strings in the report: where each is, and whether its translation fits. */
#include "kinds/describers.h"
#include "kinds/text/text.h"

static size_t translated_size(const BkNode *node, const BkString *string, BkDiag *diag) {
    const BkStringFormat *format = &((const BkText *)node->model)->format;
    const BkTranslation *translation = bk_node_translation(node, string->id);
    g_autofree char *text = translation
                                ? bk_translation_prepare(translation, string->text, node->options,
                                                         format->charset, diag)
                                : NULL;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    return text && bk_string_write(format, text, 0, bytes, translation->place, diag) ? bytes->len
                                                                                     : 0;
}

bool bk_text_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    const BkText *text = node->model;
    bk_show_fact(out, "Pointers", "%u", node->references->len);
    for (guint i = 0; i < text->strings->len; i++) {
        const BkString *string = bk_text_string(text, i);
        g_autoptr(BkDiag) faults = bk_diag_new();
        BkShownString shown = {
            string->id, string->range.first + node->load, (size_t)bk_range_size(string->range),
            translated_size(node, string, faults), !text->movable || text->format.length};
        shown.fault = bk_diag_errors(faults) ? bk_diag_get(faults, 0)->text : NULL;
        bk_show_string(out, &shown);
    }
    return true;
}

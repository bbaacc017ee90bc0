#include "project/describe.h"

void bk_show_fact(BkDescription *out, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    out->fact(out, name, value);
}

void bk_show_cell(BkDescription *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    bk_show_link(out, text, NULL, -1);
}

void bk_show_pointer(BkDescription *out, const char *text, const BkNode *node, int64_t offset) {
    const BkNode *part = bk_node_part_at(bk_node_host(node), offset);
    bk_show_link(out, text, part, part ? offset + part->load : -1);
}

/* The pointers that the profile lists. */
#include "kinds/text/text.h"

const BkKey bk_text_pointer_keys[] = {
    {"at", BK_KEY_NUMBER, BK_MANY, "the offset of a table, or of each lone pointer"},
    {"bytes", BK_KEY_NUMBER, BK_MANY,
     "instead of `at`, for a split pointer: the offset of each of its bytes, in its byte order"},
    {"count", BK_KEY_NUMBER, 0, "pointers in the table; 1 by default", .limits = {1, 1 << 20}},
    {"stride", BK_KEY_NUMBER, 0, "bytes from one to the next; its size by default, 1 if split",
     .limits = {1, 1 << 20}},
    {"file", BK_KEY_TEXT, 0, "the node that holds them, if it is another file"},
    {"format", BK_KEY_MAP, 0, "how a value stands for an offset", .keys = bk_pointer_keys},
    {},
};

typedef struct Group {
    BkNode *node, *holder;
    const BkYaml *options;
    BkPointerFormat format;
    int64_t count, stride;
    BkDiag *diag;
} Group;

static bool read_pointer(const Group *group, BkPointerSite site) {
    BkNode *node = group->node;
    const BkNode *source = group->holder ? group->holder : bk_node_host(node);
    uint64_t stored;
    if (!bk_pointer_fetch(&group->format, bk_data_span(source->data), site, &stored))
        return bk_error(group->diag, group->options->place,
                        "the pointer at 0x%04" PRIX64 " lies outside %s; correct 'at' or 'count'",
                        site.bytes[0], source->path);
    if (group->format.has_null && stored == (uint64_t)group->format.null_value)
        return true;
    int64_t target = bk_pointer_decode(&group->format, stored, site.bytes[0]);
    if (!bk_range_holds(node->at, target))
        return bk_error(
            group->diag, group->options->place,
            "the pointer at 0x%04" PRIX64 " holds 0x%04" PRIX64 ", which leads outside the text at "
            "0x%04" PRIX64 "..0x%04" PRIX64 "; correct 'count', 'load' or 'format', or give 'none'",
            site.bytes[0], stored, node->at.first, node->at.last);
    bk_node_add_reference(node, (BkNodeReference){group->format, site, target, group->holder});
    return true;
}

/* A table that is nothing but pointers belongs to the text. Others stay with what surrounds them.
 */
static bool read_table(const Group *group, BkPointerSite site, bool split) {
    bool dense = group->count > 1 && group->stride == (split ? 1 : group->format.size);
    for (int64_t n = 0; n < group->count; n++) {
        if (!read_pointer(group, site))
            return false;
        for (uint32_t i = 0; i < group->format.size; i++) {
            if (dense && !group->holder)
                bk_node_claim(group->node, (BkRange){site.bytes[i], site.bytes[i]});
            site.bytes[i] += group->stride;
        }
    }
    return true;
}

static bool read_group(BkNode *node, const BkYaml *options, BkDiag *diag) {
    const BkYaml *places = bk_yaml_get(options, "at"), *split = bk_yaml_get(options, "bytes");
    Group group = {node,
                   NULL,
                   options,
                   bk_pointer_format(bk_yaml_get(options, "format"), node->load),
                   bk_yaml_int(options, "count", 1),
                   0,
                   diag};
    group.stride = bk_yaml_int(options, "stride", split ? 1 : group.format.size);
    if (!places == !split || (split && bk_yaml_length(split) != group.format.size))
        return bk_error(diag, options->place,
                        "give either 'at', or 'bytes' with %" PRIu32
                        " offsets, one for each byte of the pointer",
                        group.format.size);
    const char *file = bk_yaml_text(options, "file", NULL);
    if (file && !(group.holder = bk_node_take(node, file, true, diag)))
        return false;
    BkPointerSite site = {};
    for (size_t i = 0; i < bk_yaml_length(split); i++)
        site.bytes[i] = bk_yaml_int(bk_yaml_item(split, i), NULL, 0);
    bool ok = !split || read_table(&group, site, true);
    for (size_t i = 0; i < bk_yaml_length(places); i++)
        ok &= read_table(&group, bk_pointer_site(bk_yaml_int(bk_yaml_item(places, i), NULL, 0)),
                         false);
    return ok;
}

bool bk_text_read_pointers(BkNode *node, BkDiag *diag) {
    const BkYaml *groups = bk_yaml_get(node->options, "pointers");
    bool ok = true;
    for (size_t i = 0; i < bk_yaml_length(groups); i++)
        ok &= read_group(node, bk_yaml_item(groups, i), diag);
    return ok;
}

GArray *bk_text_find_embedded(const BkNode *node, const BkText *text, const char *string,
                              BkSpan bytes) {
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    const char *tag = bk_yaml_text(bk_yaml_get(node->options, "embedded"), "after", "");
    size_t size = text->embedded_format.size, from = 0;
    for (const char *at = string; *tag && (at = strstr(at, tag)); at += strlen(tag)) {
        g_autofree char *control = g_strndup(at, strlen(tag) + size * BK_RAW_TAG_LENGTH);
        g_autoptr(GByteArray) code = g_byte_array_new();
        if (!bk_charset_encode(text->format.charset, control, code, bk_at(NULL), NULL) ||
            code->len < size)
            continue;
        while (from < bytes.size &&
               !bk_span_starts(bk_span_cut(bytes, from, bytes.size - from), bk_span_of(code)))
            from++;
        if (from == bytes.size)
            break;
        from += code->len;
        g_array_append_val(offsets, (size_t){from - size});
    }
    return offsets;
}

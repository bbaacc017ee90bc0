/* Reading the built text as the game would. */
#include "kinds/text/text.h"

static bool check_pointer(const BkNodeReference *pointer, BkEncoder *encoder) {
    const BkSpace *host = bk_encoder_space(encoder);
    const BkSpace *space = pointer->holder ? bk_encoder_space_of(encoder, pointer->holder) : host;
    BkPointerSite site;
    uint64_t stored, before;
    int64_t target;
    if (!bk_space_where_site(space, pointer->format.size, pointer->site, &site))
        return true;
    bk_pointer_fetch(&pointer->format, bk_data_span(space->built), site, &stored);
    bk_pointer_fetch(&pointer->format, bk_data_span(space->original), pointer->site, &before);
    /* Whoever holds the pointer may have aimed it elsewhere, but it may not be left behind. */
    return stored != before ||
           g_hash_table_contains(space->symbolic, GSIZE_TO_POINTER(site.bytes[0])) ||
           (bk_space_where_target(host, pointer->target, &target) &&
            bk_pointer_decode(&pointer->format, stored, site.bytes[0]) == target);
}

static bool check_block(const BkText *text, const BkText *imported, const BkBlock *block,
                        const BkSpace *space) {
    BkReader reader = {.span = bk_data_span(space->built)};
    int64_t start;
    if (!bk_space_where(space, block->range.first, &start))
        return false;
    reader.position = (size_t)start;
    for (guint i = block->first_string; i < block->first_string + block->string_count; i++) {
        const BkString *string = bk_text_string(text, i);
        const GByteArray *encoded = imported->encoded->pdata[i];
        if (!imported->translations->pdata[i] && encoded && !text->movable &&
            bk_span_equal(
                bk_span_cut(reader.span, reader.position, (size_t)bk_range_size(string->range)),
                bk_span_cut(bk_data_span(space->original), reader.position,
                            (size_t)bk_range_size(string->range))))
            encoded = NULL;
        size_t size, wanted_size = encoded ? encoded->len : (size_t)bk_range_size(string->range);
        g_autofree char *found =
            bk_string_read(&text->format, bk_read_span(&reader, wanted_size), &size);
        g_autofree char *wanted =
            encoded ? bk_string_read(&text->format, bk_span_of(encoded), &wanted_size)
                    : g_strdup(string->text);
        if (!found || size != wanted_size ||
            (text->embedded->len == 0 && g_strcmp0(found, wanted) != 0))
            return false;
    }
    return true;
}

bool bk_text_recheck(const BkNode *node, const void *model, BkEncoder *encoder,
                     [[maybe_unused]] BkDiag *diag) {
    const BkText *text = node->model;
    for (guint i = 0; i < node->references->len; i++)
        if (!check_pointer(&g_array_index(node->references, BkNodeReference, i), encoder))
            return false;
    for (guint i = 0; i < text->blocks->len; i++)
        if (!check_block(text, model, bk_text_block(text, i), bk_encoder_space(encoder)))
            return false;
    return true;
}

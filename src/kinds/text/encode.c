/* Strings into fragments. Blocks that overlap, sharing a tail, form a cluster. */
#include "base/number.h"
#include "kinds/text/text.h"

typedef struct Encoding {
    const BkNode *node;
    const BkText *text, *imported;
    BkSpan host;
    BkSpace *space;
    bool forced;
    BkDiag *diag;
} Encoding;

static BkSpan original_bytes(const Encoding *encoding, BkRange range) {
    return bk_span_cut(encoding->host, (size_t)range.first, (size_t)bk_range_size(range));
}

static const BkTranslation *translation_of(const Encoding *encoding, guint string) {
    return encoding->imported->translations->pdata[string];
}

static BkPlace place_of(const Encoding *encoding, guint string) {
    const BkTranslation *translation = translation_of(encoding, string);
    return translation
               ? translation->place
               : bk_at_offset(encoding->node->path,
                              (uint64_t)bk_text_string(encoding->text, string)->range.first);
}

static BkSpan new_bytes(const Encoding *encoding, guint string) {
    const GByteArray *encoded = encoding->imported->encoded->pdata[string];
    return encoded ? bk_span_of(encoded)
                   : original_bytes(encoding, bk_text_string(encoding->text, string)->range);
}

/* Where nothing says how the game finds a string, it may count terminators or know every address.
 * Padding a shorter string to its old size suits both. */
static bool keeps_size(const Encoding *encoding) {
    const BkText *text = encoding->text;
    return text->format.framing == BK_FRAMED_BY_NEXT ? !text->movable
                                                     : encoding->node->references->len == 0;
}

static bool encode_string(const Encoding *encoding, guint index) {
    const BkString *string = bk_text_string(encoding->text, index);
    const BkTranslation *translation = translation_of(encoding, index);
    if (!translation && !encoding->forced)
        return true;
    const BkStringFormat *format = &encoding->text->format;
    g_autofree char *text =
        translation ? bk_translation_prepare(translation, string->text, encoding->node->options,
                                             format->charset, encoding->diag)
                    : g_strdup(string->text);
    size_t size = (size_t)bk_range_size(string->range);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!text || !bk_string_write(format, text, keeps_size(encoding) ? size : 0, bytes,
                                  place_of(encoding, index), encoding->diag))
        return false;
    if (format->length && bytes->len > size)
        return bk_error(encoding->diag, place_of(encoding, index),
                        "this is %zu byte%s over its fixed length of %zu; "
                        "shorten it",
                        bytes->len - size, bk_plural(bytes->len - size), size);
    if (!bk_span_equal(bk_span_of(bytes), original_bytes(encoding, string->range)))
        encoding->imported->encoded->pdata[index] = g_steal_pointer(&bytes);
    return true;
}

static int64_t embedded_target(const Encoding *encoding, guint string, uint64_t stored) {
    const BkText *text = encoding->text;
    for (guint i = 0; text->embedded_format.relative && i < text->embedded->len; i++) {
        const BkEmbedded *embedded = &g_array_index(text->embedded, BkEmbedded, i);
        if (embedded->string == string && embedded->stored == stored)
            return embedded->target;
    }
    return text->embedded_format.relative ? -1
                                          : bk_pointer_decode(&text->embedded_format, stored, 0);
}

/* In the text, an embedded pointer keeps its original value; the linker stores the new one. */
static void append_string(const Encoding *encoding, BkFragment *fragment, guint string) {
    BkSpan bytes = new_bytes(encoding, string);
    const BkTranslation *translation = translation_of(encoding, string);
    const char *text =
        translation ? translation->text : bk_text_string(encoding->text, string)->text;
    g_autoptr(GArray) offsets = bk_text_find_embedded(encoding->node, encoding->text, text, bytes);
    const BkPointerFormat *format = &encoding->text->embedded_format;
    BkArena *arena = bk_link_arena(encoding->space->link);
    for (guint i = 0; i < offsets->len; i++) {
        size_t at = g_array_index(offsets, size_t, i);
        int64_t target = embedded_target(encoding, string,
                                         bk_load(bytes.data + at, format->size, format->endian));
        BkSymbol *symbol = bk_arena_alloc(arena, sizeof *symbol);
        *symbol = (BkSymbol){"the embedded pointer", bk_expr_number(arena, target),
                             .followed_space = encoding->space, .followed_offset = target};
        BkFixup fixup = {(int64_t)(fragment->bytes->len + at), bk_expr_name(arena, symbol),
                         .pointer = format, .place = place_of(encoding, string)};
        g_array_append_val(fragment->fixups, fixup);
    }
    bk_write_span(fragment->bytes, bytes);
}

/* The first string of the blocks that has changed, or -1. */
static int64_t first_change(const Encoding *encoding, const BkBlock *blocks, guint count) {
    for (const BkBlock *block = blocks; block < blocks + count; block++)
        for (guint i = block->first_string; i < block->first_string + block->string_count; i++)
            if (encoding->imported->encoded->pdata[i])
                return i;
    return -1;
}

static BkFragment *add_fragment(const Encoding *encoding, const BkBlock *block, int64_t home_size) {
    int64_t changed = first_change(encoding, block, 1);
    BkFragment *fragment = bk_space_add_fragment(
        encoding->space, block->range.first,
        place_of(encoding, changed < 0 ? block->first_string : (guint)changed), "this text");
    fragment->movable = encoding->text->movable;
    fragment->home_size = home_size;
    fragment->window = block->window;
    fragment->align = block->unit;
    fragment->bank_size = block->bank_size;
    fragment->bank_origin = block->bank_origin;
    return fragment;
}

static void append_block(const Encoding *encoding, BkFragment *fragment, const BkBlock *block) {
    if (encoding->text->movable)
        bk_space_carry(encoding->space, bk_range_sized(block->range.first, 1), fragment,
                       fragment->bytes->len);
    for (guint i = 0; i < block->string_count; i++)
        append_string(encoding, fragment, block->first_string + i);
}

static bool check_fit(const Encoding *encoding, const BkFragment *fragment, BkPlace place) {
    if (fragment->movable || fragment->bytes->len <= fragment->home_size)
        return true;
    uint64_t over = (uint64_t)(fragment->bytes->len - fragment->home_size);
    g_byte_array_set_size(fragment->bytes, 0);
    g_array_set_size(fragment->fixups, 0);
    return bk_error(encoding->diag, place, "this is %" PRIu64 " byte%s over; shorten it%s", over,
                    bk_plural(over),
                    encoding->text->movable
                        ? ""
                        : ", or let it move: list every pointer to this text in the profile, say "
                          "'complete: true', and add a part of kind 'free'");
}

/* Unchanged strings that share bytes go on sharing them, and stay where they are. */
static bool encode_cluster(const Encoding *encoding, const BkBlock *blocks, guint count,
                           BkRange range) {
    const BkText *text = encoding->text;
    int64_t changed = first_change(encoding, blocks, count);
    if (changed < 0 && (!text->movable || (count > 1 && text->embedded->len == 0)))
        return true;
    if (count > 1 && !text->movable)
        return !translation_of(encoding, (guint)changed) ||
               bk_error(encoding->diag, place_of(encoding, (guint)changed),
                        "this string shares its end with another, so it must move; list every "
                        "pointer to this text in the profile, say 'complete: true', and add a part "
                        "of kind 'free'");
    if (text->movable)
        bk_space_vacate(encoding->space, range);
    bool ok = true;
    for (guint i = 0; i < count; i++) {
        BkFragment *fragment = add_fragment(encoding, &blocks[i], i ? 0 : bk_range_size(range));
        append_block(encoding, fragment, &blocks[i]);
        if (changed < 0 && count == 1 && bk_range_size(range) > 1)
            bk_space_carry(encoding->space, (BkRange){range.first + 1, range.last}, fragment, 1);
        ok &= check_fit(encoding, fragment, fragment->place);
    }
    return ok;
}

/* Strings that end where the next begins trade room among themselves. */
static bool encode_run(const Encoding *encoding) {
    const BkText *text = encoding->text;
    const BkBlock *blocks = bk_text_block(text, 0);
    guint count = text->blocks->len;
    BkRange range = {blocks->range.first, blocks[count - 1].range.last};
    int64_t changed = first_change(encoding, blocks, count);
    BkFragment *fragment = add_fragment(encoding, blocks, bk_range_size(range));
    bk_space_vacate(encoding->space, range);
    for (guint i = 0; i < count; i++)
        append_block(encoding, fragment, &blocks[i]);
    while (text->format.pad->len &&
           fragment->bytes->len + text->format.pad->len <= fragment->home_size)
        bk_write_span(fragment->bytes, bk_span_of(text->format.pad));
    fragment->movable = false;
    bool ok = check_fit(encoding, fragment,
                        changed < 0 ? fragment->place : place_of(encoding, (guint)changed));
    fragment->movable = true;
    return ok;
}

bool bk_text_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    const BkText *text = node->model;
    Encoding encoding = {node,
                         text,
                         model,
                         bk_data_span(bk_node_host(node)->data),
                         bk_encoder_space(encoder),
                         encoder->forced,
                         diag};
    bool ok = true;
    for (guint i = 0; i < text->strings->len; i++)
        ok &= encode_string(&encoding, i);
    if (text->movable && text->format.framing == BK_FRAMED_BY_NEXT && text->blocks->len)
        return encode_run(&encoding) && ok;
    for (guint first = 0, end; first < text->blocks->len; first = end) {
        BkRange range = bk_text_block(text, first)->range;
        for (end = first + 1;
             end < text->blocks->len && bk_text_block(text, end)->range.first <= range.last; end++)
            range.last = MAX(range.last, bk_text_block(text, end)->range.last);
        ok &= encode_cluster(&encoding, bk_text_block(text, first), end - first, range);
    }
    return ok;
}

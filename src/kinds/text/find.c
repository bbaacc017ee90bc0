/* Finding the strings: through the pointers, or one after another. */
#include "base/order.h"
#include "kinds/text/text.h"

enum { MAX_STRING = 1 << 16, MAX_SHARING = 64 };

typedef struct Finder {
    BkNode *node;
    BkText *text;
    BkSpan host;
    GHashTable *blocks; /* offset -> 1 + index */
    GArray *targets;    /* int64_t, sorted: where the listed pointers lead */
    int64_t bytes_read;
    BkDiag *diag;
} Finder;

static int64_t limit_for(const Finder *finder, int64_t offset) {
    int64_t end = MIN(finder->node->at.last + 1, offset + MAX_STRING);
    guint index;
    if (finder->text->format.framing != BK_FRAMED_BY_NEXT ||
        !g_array_binary_search(finder->targets, &offset, bk_compare_int64, &index))
        return end;
    while (index < finder->targets->len && g_array_index(finder->targets, int64_t, index) == offset)
        index++;
    return index < finder->targets->len ? g_array_index(finder->targets, int64_t, index) : end;
}

static bool read_string(Finder *finder, int64_t offset, const char *id, BkDiag *diag) {
    BkText *text = finder->text;
    size_t size;
    BkSpan bytes =
        bk_span_cut(finder->host, (size_t)offset, (size_t)(limit_for(finder, offset) - offset));
    g_autofree char *decoded = bk_string_read(&text->format, bytes, &size);
    if (!decoded)
        return bk_error(
            diag, bk_at_offset(finder->node->path, (uint64_t)offset),
            "this string does not end within the node's range or 64 KiB; correct 'at' or "
            "'end' in the profile");
    BkString string = {id, bk_arena_copy(text->arena, decoded),
                       bk_range_sized(offset, (int64_t)size)};
    g_array_append_val(text->strings, string);
    bk_node_claim(finder->node, string.range);
    finder->bytes_read += (int64_t)size;
    return finder->bytes_read <= MAX_SHARING * bk_range_size(finder->node->at) ||
           bk_error(diag, bk_at(finder->node->path),
                    "its strings overlap more than %d times over; are "
                    "the pointers and 'end' right?",
                    MAX_SHARING);
}

static BkBlock *add_block(Finder *finder, int64_t offset, const char *id, int64_t count,
                          BkDiag *diag) {
    BkText *text = finder->text;
    BkBlock block = {{offset, offset - 1},
                     text->strings->len,
                     (guint)count,
                     {0, INT64_C(1) << 40},
                     (int64_t)text->format.align};
    for (int64_t i = 0; i < count; i++) {
        const char *own_id = count > 1 ? bk_arena_printf(text->arena, "%s.%" PRId64, id, i) : id;
        if (!read_string(finder, block.range.last + 1, own_id, diag))
            return NULL;
        block.range.last = bk_text_string(text, text->strings->len - 1)->range.last;
    }
    g_array_append_val(text->blocks, block);
    g_hash_table_insert(finder->blocks, GSIZE_TO_POINTER(offset),
                        GUINT_TO_POINTER(text->blocks->len));
    return bk_text_block(text, text->blocks->len - 1);
}

static bool follow(Finder *finder, const BkPointerFormat *format, int64_t site, int64_t target,
                   const char *id) {
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(finder->blocks, GSIZE_TO_POINTER(target)));
    BkBlock *block =
        known ? bk_text_block(finder->text, known - 1)
              : add_block(finder, target, id, bk_yaml_int(finder->node->options, "per_pointer", 1),
                          finder->diag);
    if (!block)
        return false;
    BkRange reach = bk_pointer_reach(format, site);
    block->window =
        (BkRange){MAX(block->window.first, reach.first), MIN(block->window.last, reach.last)};
    block->unit = block->unit % format->unit ? block->unit * format->unit : block->unit;
    /* An address inside a bank wraps round at its end; a block number carries. */
    if (format->bank_size && (format->bank_address || format->size <= 3)) {
        block->bank_size = format->bank_size;
        block->bank_origin = format->base;
    }
    return true;
}

/* Strings that these lead to are added to the list being walked. */
static bool follow_embedded(Finder *finder) {
    BkText *text = finder->text;
    const BkPointerFormat *format = &text->embedded_format;
    for (guint i = 0; i < text->strings->len; i++) {
        BkString string = *bk_text_string(text, i);
        BkSpan bytes = bk_span_cut(finder->host, (size_t)string.range.first,
                                   (size_t)bk_range_size(string.range));
        g_autoptr(GArray) offsets = bk_text_find_embedded(finder->node, text, string.text, bytes);
        for (guint j = 0; j < offsets->len; j++) {
            int64_t site = string.range.first + (int64_t)g_array_index(offsets, size_t, j);
            uint64_t stored = bk_load(finder->host.data + site, format->size, format->endian);
            BkEmbedded embedded = {i, stored, bk_pointer_decode(format, stored, site)};
            if (!bk_range_holds(finder->node->at, embedded.target))
                return bk_error(
                    finder->diag, bk_at_offset(finder->node->path, (uint64_t)site),
                    "this embedded pointer leads outside the text; correct its 'format'");
            g_array_append_val(text->embedded, embedded);
            if (!follow(finder, format, site, embedded.target,
                        bk_arena_printf(text->arena, "0x%04" PRIX64, embedded.target)))
                return false;
        }
    }
    return true;
}

static bool follow_pointers(Finder *finder) {
    const GArray *references = finder->node->references;
    for (guint i = 0; i < references->len; i++)
        g_array_append_val(finder->targets, g_array_index(references, BkNodeReference, i).target);
    g_array_sort(finder->targets, bk_compare_int64);
    for (guint i = 0; i < references->len; i++) {
        const BkNodeReference *pointer = &g_array_index(references, BkNodeReference, i);
        if (!follow(finder, &pointer->format, pointer->site.bytes[0], pointer->target,
                    bk_arena_printf(finder->text->arena, "%u", i)))
            return false;
    }
    return true;
}

/* Without a count, what is left after the last whole string goes to other parts. */
static bool walk_in_order(Finder *finder) {
    BkRange at = finder->node->at;
    int64_t count = bk_yaml_int(finder->node->options, "count", -1),
            align = (int64_t)finder->text->format.align;
    for (int64_t n = 0, offset = at.first; count < 0 ? offset <= at.last : n < count; n++) {
        bool needed = count >= 0 || n == 0;
        const BkBlock *block = add_block(finder, MIN(offset, at.last + 1),
                                         bk_arena_printf(finder->text->arena, "%" PRId64, n), 1,
                                         needed ? finder->diag : NULL);
        if (!block)
            return !needed;
        offset = at.first + (block->range.last - at.first + align) / align * align;
    }
    return true;
}

static int compare_blocks(const void *a, const void *b) {
    return bk_compare_int64(&((const BkBlock *)a)->range.first, &((const BkBlock *)b)->range.first);
}

bool bk_text_find_strings(BkNode *node, BkText *text, BkDiag *diag) {
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(int64_t));
    Finder finder = {node, text, bk_data_span(bk_node_host(node)->data), blocks, targets, 0, diag};
    bool pointed = bk_yaml_get(node->options, "pointers") != NULL;
    if (!pointed && (text->movable || text->format.framing == BK_FRAMED_BY_NEXT))
        return bk_error(diag, node->options->place, "'complete' and 'until_next' need 'pointers'");
    bool ok =
        (pointed ? follow_pointers(&finder) : walk_in_order(&finder)) && follow_embedded(&finder);
    g_array_sort(text->blocks, compare_blocks);
    return ok;
}

#include "project/graphics.h"

enum { MAX_COLOURS = 1 << 16 };

bool bk_palette_locate(const BkPeek *node, BkColourFormat *format, BkSpan *table, BkDiag *diag) {
    if (!bk_colour_format_read(bk_yaml_get(node->options, "format"), format, diag))
        return false;
    size_t present = node->bytes.size / format->size;
    size_t count = (size_t)bk_yaml_int(node->options, "count", (int64_t)present);
    if (count == 0 || count > MIN(present, MAX_COLOURS))
        return bk_error(diag, node->options->place,
                        "a palette has 1 to %d colours, and there are bytes for %zu; found %zu",
                        MAX_COLOURS, present, count);
    *table = bk_span_cut(node->bytes, 0, count * format->size);
    return true;
}

/* Owned: the BkColour of a `palette` node. */
static GArray *read_palette(const BkPeek *node, BkDiag *diag) {
    BkColourFormat format;
    BkSpan table;
    return bk_palette_locate(node, &format, &table, diag) ? bk_palette_decode(&format, table)
                                                          : NULL;
}

static GArray *read_listed_colours(const BkYaml *list, BkDiag *diag) {
    g_autoptr(GArray) colours = g_array_new(FALSE, FALSE, sizeof(BkColour));
    for (size_t i = 0; i < list->count; i++) {
        BkColour colour;
        if (!bk_colour_parse(list->items[i]->text, &colour)) {
            bk_error(diag, list->items[i]->place, "wanted a colour such as 0xFF8000, found '%s'",
                     list->items[i]->text);
            return NULL;
        }
        g_array_append_val(colours, colour);
    }
    return g_steal_pointer(&colours);
}

static BkPeekResult open_palette(const BkPeek *from, const BkYaml *spec, GArray **palette,
                                 BkDiag *diag) {
    if (!spec)
        return BK_PEEK_ABSENT;
    if (spec->type == BK_YAML_LIST) {
        *palette = read_listed_colours(spec, diag);
    } else {
        BkPeek node;
        BkPeekResult result = bk_peek(from, spec->text, "palette", spec->place, &node, diag);
        if (result != BK_PEEK_FOUND)
            return result;
        *palette = read_palette(&node, diag);
    }
    return *palette ? BK_PEEK_FOUND : BK_PEEK_FAILED;
}

static bool add_colours(const BkPeek *node, BkTileset *tiles, BkDiag *diag) {
    const BkYaml *options = bk_yaml_get(node->options, "colours");
    const BkYaml *path = bk_yaml_get(options, "lookup");
    g_autoptr(GArray) palette = NULL;
    BkPeek lookup = {};
    BkPeekResult result = open_palette(node, bk_yaml_get(options, "palette"), &palette, diag);
    if (result == BK_PEEK_FOUND && path)
        result = bk_peek(node, path->text, NULL, path->place, &lookup, diag);
    return result != BK_PEEK_FAILED &&
           bk_tileset_colour(tiles, options, result == BK_PEEK_FOUND ? palette : NULL, lookup.bytes,
                             diag);
}

BkTileset *bk_tileset_open(const BkPeek *node, BkDiag *diag) {
    BkLayout layout;
    if (!bk_layout_read(bk_yaml_get(node->options, "layout"), &layout, diag))
        return NULL;
    size_t count = (size_t)bk_yaml_int(node->options, "count", 0);
    BkSpan bytes = node->bytes;
    /* Without an end to `at`, the count says where planes that share the data begin. */
    bool placed = bk_yaml_get(node->options, "at") || bk_yaml_get(node->options, "at_pointer");
    if (count && placed && !strstr(bk_yaml_text(node->options, "at", ""), ".."))
        bytes.size = MIN(bytes.size, bk_layout_size(&layout, count));
    g_autoptr(BkTileset) tiles =
        bk_tileset_decode(&layout, bytes, count, node->options->place, diag);
    if (!tiles || !add_colours(node, tiles, diag))
        return NULL;
    tiles->turns = (uint32_t)bk_yaml_choice(node->options, "rotate", bk_rotations, 0);
    return g_steal_pointer(&tiles);
}

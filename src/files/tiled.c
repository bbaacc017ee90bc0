#include "files/tiled.h"

#include "base/number.h"

#include <zlib.h>

static void clear_set(void *item) {
    BkTiledSet *set = item;
    g_free(set->bits);
    g_free(set->name);
    g_free(set->image);
}

BkTiledMap *bk_tiled_new(BkPoint size) {
    BkTiledMap *map = g_new0(BkTiledMap, 1);
    map->size = size;
    map->sets = g_array_new(FALSE, FALSE, sizeof(BkTiledSet));
    g_array_set_clear_func(map->sets, clear_set);
    map->cells = g_new0(uint32_t, (size_t)size.x *size.y);
    return map;
}

void bk_tiled_free(BkTiledMap *map) {
    if (!map)
        return;
    g_array_unref(map->sets);
    g_free(map->cells);
    g_free(map);
}

static void write_set(const BkTiledMap *map, const BkTiledSet *set, GString *out) {
    g_autofree char *text = g_markup_printf_escaped(
        " <tileset firstgid=\"%u\" name=\"%s\" tilewidth=\"%u\" tileheight=\"%u\" "
        "tilecount=\"%u\" columns=\"%u\">\n"
        "  <properties>\n   <property name=\"bits\" value=\"%s\"/>\n  </properties>\n"
        "  <image source=\"%s\" width=\"%u\" height=\"%u\"/>\n </tileset>\n",
        set->first, set->name, map->cell_size.x, map->cell_size.y, set->count, set->columns,
        set->bits, set->image, set->columns * map->cell_size.x,
        set->count / set->columns * map->cell_size.y);
    g_string_append(out, text);
}

BkData *bk_tiled_write(const BkTiledMap *map) {
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(
        out,
        "<map version=\"1.8\" orientation=\"orthogonal\" "
        "renderorder=\"right-down\" width=\"%u\" height=\"%u\" tilewidth=\"%u\" "
        "tileheight=\"%u\" infinite=\"0\" nextlayerid=\"2\" nextobjectid=\"1\">\n",
        map->size.x, map->size.y, map->cell_size.x, map->cell_size.y);
    for (guint i = 0; i < map->sets->len; i++)
        write_set(map, &g_array_index(map->sets, BkTiledSet, i), out);
    g_string_append_printf(out,
                           " <layer id=\"1\" name=\"map\" width=\"%u\" height=\"%u\">\n"
                           "  <data encoding=\"csv\">\n",
                           map->size.x, map->size.y);
    for (size_t i = 0, count = (size_t)map->size.x * map->size.y; i < count; i++) {
        bk_append_decimal(out, map->cells[i]);
        g_string_append(out, i + 1 == count ? "\n" : (i + 1) % map->size.x ? "," : ",\n");
    }
    return bk_data_take_string(g_string_append(out, "</data>\n </layer>\n</map>\n"));
}

typedef enum Encoding { AS_ELEMENTS, AS_CSV, AS_BASE64, AS_DEFLATED } Encoding;

typedef struct Parser {
    BkTiledMap *map;
    bool in_set, filled;
    Encoding encoding;
    GString *text; /* inside a layer's data, else NULL */
    GArray *layer; /* uint32_t */
} Parser;

typedef struct Element {
    const char **names, **values;
} Element;

#define REFUSE(error, ...) \
    g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, __VA_ARGS__)

static const char *attribute(Element element, const char *name) {
    for (size_t i = 0; element.names[i]; i++)
        if (strcmp(element.names[i], name) == 0)
            return element.values[i];
    return "";
}

static uint32_t number(Element element, const char *name) {
    return (uint32_t)g_ascii_strtoull(attribute(element, name), NULL, 10);
}

static void start_map(const Parser *parser, Element element, GError **error) {
    BkPoint size = parser->map->size;
    if (number(element, "infinite"))
        REFUSE(error, "this map is infinite; untick Infinite in Map Properties");
    else if (number(element, "width") != size.x || number(element, "height") != size.y)
        REFUSE(error, "wanted %ux%u cells, found %ux%u; a map must keep its size", size.x, size.y,
               number(element, "width"), number(element, "height"));
}

static void start_data(Parser *parser, Element element, GError **error) {
    const char *encoding = attribute(element, "encoding");
    const char *compression = attribute(element, "compression");
    if (strcmp(compression, "zstd") == 0) {
        REFUSE(error, "Zstandard is not supported; set Tile Layer Format to CSV in Map Properties");
        return;
    }
    parser->encoding = *compression                   ? AS_DEFLATED
                       : strcmp(encoding, "csv") == 0 ? AS_CSV
                       : *encoding                    ? AS_BASE64
                                                      : AS_ELEMENTS;
    parser->text = g_string_new(NULL);
    g_array_set_size(parser->layer, 0);
}

static void on_start(GMarkupParseContext *context, const char *name, const char **names,
                     const char **values, void *user, GError **error) {
    Parser *parser = user;
    GArray *sets = parser->map->sets;
    Element element = {names, values};
    const GSList *above = g_markup_parse_context_get_element_stack(context)->next;
    if (strcmp(name, "map") == 0) {
        start_map(parser, element, error);
    } else if (strcmp(name, "tileset") == 0) {
        g_array_append_val(sets, (BkTiledSet){.first = number(element, "firstgid")});
        parser->in_set = true;
    } else if (parser->in_set && strcmp(attribute(element, "name"), "bits") == 0) {
        g_free(g_array_index(sets, BkTiledSet, sets->len - 1).bits);
        g_array_index(sets, BkTiledSet, sets->len - 1).bits = g_strdup(attribute(element, "value"));
    } else if (strcmp(name, "data") == 0 && above && !strcmp(above->data, "layer") &&
               !parser->text) {
        start_data(parser, element, error);
    } else if (parser->text && strcmp(name, "tile") == 0) {
        g_array_append_val(parser->layer, (uint32_t){number(element, "gid")});
    }
}

static void on_text([[maybe_unused]] GMarkupParseContext *context, const char *text, size_t length,
                    void *user, [[maybe_unused]] GError **error) {
    const Parser *parser = user;
    if (parser->text)
        g_string_append_len(parser->text, text, (gssize)length);
}

static void read_csv(char *text, GArray *layer, GError **error) {
    for (char *next; text; text = next) {
        if ((next = strchr(text, ',')))
            *next++ = '\0';
        guint64 cell = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, UINT32_MAX, &cell, NULL)) {
            REFUSE(error, "wanted a tile's number for cell %u of this layer, found '%.20s'",
                   layer->len, text);
            return;
        }
        g_array_append_val(layer, (uint32_t){(uint32_t)cell});
    }
}

static void read_base64(const Parser *parser, size_t count) {
    size_t size = 0;
    g_autofree uint8_t *bytes = g_base64_decode(parser->text->str, &size);
    g_autofree uint8_t *inflated = g_malloc(count * 4);
    if (parser->encoding == AS_DEFLATED) {
        enum { ZLIB_OR_GZIP = 32 + MAX_WBITS };
        z_stream stream = {.next_in = bytes,
                           .avail_in = (uInt)size,
                           .next_out = inflated,
                           .avail_out = (uInt)count * 4};
        bool whole = inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK &&
                     inflate(&stream, Z_FINISH) == Z_STREAM_END;
        size = whole ? stream.total_out : 0;
        inflateEnd(&stream);
    }
    const uint8_t *cells = parser->encoding == AS_DEFLATED ? inflated : bytes;
    for (size_t at = 0; at + 4 <= size; at += 4)
        g_array_append_val(parser->layer, (uint32_t){(uint32_t)bk_load(cells + at, 4, BK_LITTLE)});
}

static void end_data(Parser *parser, GError **error) {
    size_t count = (size_t)parser->map->size.x * parser->map->size.y;
    if (parser->encoding == AS_CSV)
        read_csv(parser->text->str, parser->layer, error);
    else if (parser->encoding != AS_ELEMENTS)
        read_base64(parser, count);
    g_string_free(g_steal_pointer(&parser->text), TRUE);
    if (*error)
        return;
    uint32_t any = 0;
    for (guint i = 0; i < parser->layer->len; i++)
        any |= g_array_index(parser->layer, uint32_t, i);
    if (parser->layer->len != count)
        REFUSE(error, "wanted %zu cells in this layer, found %u; save the map again", count,
               parser->layer->len);
    else if (any && parser->filled)
        REFUSE(error, "the game has one layer, but a second one holds tiles; merge them with Layer "
                      "> Merge Layer Down");
    else if (any)
        memcpy(parser->map->cells, parser->layer->data, count * sizeof(uint32_t));
    parser->filled |= any != 0;
}

static void on_end([[maybe_unused]] GMarkupParseContext *context, const char *name, void *user,
                   GError **error) {
    Parser *parser = user;
    if (strcmp(name, "tileset") == 0)
        parser->in_set = false;
    else if (strcmp(name, "data") == 0 && parser->text)
        end_data(parser, error);
}

BkTiledMap *bk_tiled_parse(const char *text, BkPoint size, const char *name, BkDiag *diag) {
    static const GMarkupParser handlers = {on_start, on_end, on_text};
    g_autoptr(BkTiledMap) map = bk_tiled_new(size);
    g_autoptr(GArray) layer = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Parser parser = {.map = map, .layer = layer};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&handlers, 0, &parser, NULL);
    g_autoptr(GError) error = NULL;
    bool ok = g_markup_parse_context_parse(context, text, -1, &error) &&
              g_markup_parse_context_end_parse(context, &error);
    if (parser.text)
        g_string_free(parser.text, TRUE);
    int line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    if (!ok)
        bk_error(diag, bk_at_line(name, (uint32_t)line), "%s", error->message);
    else if (!parser.filled)
        bk_error(diag, bk_at(name), "wanted a Tiled map with a layer of tiles, found none");
    return ok && parser.filled ? g_steal_pointer(&map) : NULL;
}

/* Strings and their pointers, through the catalogue. */
#include "kinds/text/text.h"

#include "kinds/describers.h"

static const BkKey embedded_keys[] = {
    {"after", BK_KEY_TEXT, BK_REQUIRED,
     "the table's tag whose parameters are a pointer, such as `<jump>`"},
    {"format", BK_KEY_MAP, 0, "as for `pointers`", .keys = bk_pointer_keys},
    {},
};

static const BkKey keys[] = {
    BK_CHARSET_KEYS,
    BK_TRANSLATION_KEYS,
    {"end", BK_KEY_HEX, 0, "what ends a string: the table's end token, or else 00"},
    {"length", BK_KEY_NUMBER, 0, "instead, the bytes in every string", .limits = {1, 65535}},
    {"prefix", BK_KEY_NUMBER, 0, "instead, the size of a length that comes first",
     .limits = {1, 4}},
    {"prefix_endian", BK_KEY_CHOICE, 0, "its byte order", .choices = bk_endian_names},
    {"prefix_unit", BK_KEY_NUMBER, 0, "the bytes in each thing that it counts", .limits = {1, 8}},
    {"until_next", BK_KEY_FLAG, 0, "instead, a string ends where the next pointer leads"},
    {"pad", BK_KEY_HEX, 0, "fills a string that must keep its size; a space by default"},
    {"newline", BK_KEY_HEX, 0, "the bytes of a line break, if the encoding's is not the game's"},
    {"align", BK_KEY_NUMBER, 0, "strings start at multiples of this", .limits = {1, 65536}},
    {"count", BK_KEY_NUMBER, 0, "without pointers: how many strings follow each other",
     .limits = {1, 1 << 20}},
    {"pointers", BK_KEY_MAP, BK_MANY, "where the pointers are", .keys = bk_text_pointer_keys},
    {"per_pointer", BK_KEY_NUMBER, 0, "strings that follow each other at each pointer",
     .limits = {1, 4096}},
    {"embedded", BK_KEY_MAP, 0, "pointers inside the strings", .keys = embedded_keys},
    {"complete", BK_KEY_FLAG, 0, "nothing else refers to these strings, so they may move"},
    {},
};

void bk_text_free(void *model) {
    BkText *text = model;
    bk_string_format_clear(&text->format);
    bk_arena_free(text->arena);
    g_clear_pointer(&text->strings, g_array_unref);
    g_clear_pointer(&text->blocks, g_array_unref);
    g_clear_pointer(&text->embedded, g_array_unref);
    g_clear_pointer(&text->translations, g_ptr_array_unref);
    g_clear_pointer(&text->encoded, g_ptr_array_unref);
    g_free(text);
}

static void *text_decode(BkNode *node, BkDiag *diag) {
    BkText *text = g_new(BkText, 1);
    const BkYaml *embedded = bk_yaml_get(node->options, "embedded");
    *text =
        (BkText){.arena = bk_arena_new(),
                 .strings = g_array_new(FALSE, FALSE, sizeof(BkString)),
                 .blocks = g_array_new(FALSE, FALSE, sizeof(BkBlock)),
                 .embedded = g_array_new(FALSE, FALSE, sizeof(BkEmbedded)),
                 .embedded_format = bk_pointer_format(bk_yaml_get(embedded, "format"), node->load),
                 .movable = bk_yaml_flag(node->options, "complete", false)};
    if (!bk_string_format_init(&text->format, node, diag) || !bk_text_read_pointers(node, diag) ||
        !bk_text_find_strings(node, text, diag))
        g_clear_pointer(&text, bk_text_free);
    return text;
}

static void text_strings(const BkNode *node, BkStrings *out) {
    const BkText *text = node->model;
    for (guint i = 0; i < text->strings->len; i++) {
        const BkString *string = bk_text_string(text, i);
        bool may_grow = text->movable && !text->format.length;
        g_autofree char *comment =
            g_strdup_printf("At 0x%04" PRIX64 ", %" PRId64 " bytes; %s.", string->range.first,
                            bk_range_size(string->range), may_grow ? "may grow" : "may not grow");
        bk_strings_add(out, string->id, string->text, comment);
    }
}

static void free_bytes(void *bytes) {
    if (bytes)
        g_byte_array_unref(bytes);
}

void bk_text_take_translations(const BkNode *node, BkText *text) {
    const BkText *original = node->model;
    text->translations = g_ptr_array_new();
    text->encoded = g_ptr_array_new_with_free_func(free_bytes);
    for (guint i = 0; i < original->strings->len; i++) {
        const BkString *string = bk_text_string(original, i);
        const BkTranslation *translation = bk_node_translation(node, string->id);
        bool differs = translation && strcmp(translation->text, string->text) != 0;
        g_ptr_array_add(text->translations, differs ? (BkTranslation *)translation : NULL);
        g_ptr_array_add(text->encoded, NULL);
    }
}

static void *text_import(const BkNode *node, [[maybe_unused]] BkImport *in,
                         [[maybe_unused]] BkDiag *diag) {
    BkText *text = g_new0(BkText, 1);
    bk_text_take_translations(node, text);
    return text;
}

static bool is_untranslated(const BkText *text) {
    for (guint i = 0; text->translations && i < text->translations->len; i++)
        if (text->translations->pdata[i])
            return false;
    return true;
}

bool bk_text_equal(const void *a, const void *b) {
    return is_untranslated(a) && is_untranslated(b);
}

const BkKind bk_kind_text = {
    .name = "text",
    .summary = "Strings and their pointers, translated through the project's PO file. `at` is the "
               "range that the strings lie in; bytes between them go to other parts.",
    .flags = BK_KIND_TAKES_OTHERS,
    .keys = keys,
    .decode = text_decode,
    .free_model = bk_text_free,
    .strings = text_strings,
    .import = text_import,
    .equal = bk_text_equal,
    .encode = bk_text_encode,
    .recheck = bk_text_recheck,
    .describe = bk_text_describe,
};

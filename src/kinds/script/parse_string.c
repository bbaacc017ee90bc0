/* A string in the listing, and its translation. */
#include "kinds/script/assembler.h"

static bool parse_literal(BkLexer *lexer, BkScriptString *string) {
    if (!bk_lex_string(lexer, string->text))
        return false;
    if (!g_utf8_validate_len(string->text->str, string->text->len, NULL))
        return bk_lex_fail(lexer, "write a byte in a script's string as a tag, such as <$1F>");
    string->open = bk_token_is(lexer->token, "open");
    bool has_tail = bk_token_is(lexer->token, "tail");
    if (string->open || has_tail)
        bk_lex_next(lexer);
    g_autoptr(GString) hex = g_string_new(NULL);
    return !has_tail || (bk_lex_string(lexer, hex) && bk_write_hex(string->tail, hex->str)) ||
           bk_lex_fail(lexer, "'tail' wants bytes in hex, found \"%s\"", hex->str);
}

/* Without a mark, it is the first original with the same text that no line has yet stood for. */
static const BkScriptText *find_original(BkScriptAssembler *assembler, const BkOperandType *type,
                                         const char *text) {
    const BkScript *script = assembler->original;
    guint index =
        assembler->was ? assembler->was->first_text + assembler->text_count++ : script->texts->len;
    if (index < script->texts->len &&
        bk_script_text(script, index)->instruction == assembler->was->offset)
        return bk_script_text(script, index);
    const BkScriptText *found = NULL;
    for (guint i = 0; i < script->texts->len &&
                      (!found || assembler->text_used[found - bk_script_text(script, 0)]);
         i++) {
        const BkScriptText *other = bk_script_text(script, i);
        if (other->type == type && *other->text == *text && strcmp(other->text, text) == 0)
            found = other;
    }
    return found;
}

/* The game reads on through instructions to the value that ends the text, and counts them. */
static size_t swallowed_bytes(const BkScript *script, const BkScriptText *was) {
    BkReader reader = {script->bytes, (size_t)was->bytes.last + 1, false};
    size_t count = 0;
    for (uint64_t cell; (int64_t)(cell = bk_read_uint(&reader, was->type->size,
                                                      was->type->endian)) != was->type->until;) {
        if (reader.overrun || count > 64)
            return 0;
        for (; cell; cell >>= 8)
            count += (cell & 0xFF) != 0;
    }
    return count;
}

/* NULL if there is none, or if it says the same as the original. */
static const BkTranslation *translation_of(const BkScriptAssembler *assembler,
                                           const BkScriptText *was, char **tagged) {
    const BkTranslation *translation =
        was && was->id ? bk_node_translation(assembler->node, was->id) : NULL;
    *tagged = translation ? bk_charset_tag_edges(assembler->original->charset, was->text) : NULL;
    return translation && strcmp(translation->text, *tagged) != 0 ? translation : NULL;
}

static bool take_translation(const BkScriptAssembler *assembler, const BkScriptText *was,
                             const BkTranslation *translation, const char *tagged,
                             BkScriptString *string, BkPlace line) {
    if (strcmp(string->text->str, was->text) != 0) {
        g_autofree char *other = bk_place_text(line);
        return bk_error(assembler->diag, translation->place,
                        "this string is also changed in the listing, at %s; "
                        "undo that change, or empty this translation",
                        other);
    }
    BkCharset *charset = assembler->original->charset;
    g_autofree char *text = bk_translation_prepare(translation, tagged, assembler->node->options,
                                                   charset, assembler->diag);
    if (text)
        bk_script_string_wrap(was->type, charset, g_string_assign(string->text, text),
                              translation->place, assembler->diag);
    return text != NULL;
}

static bool check_length_field(const BkScriptAssembler *assembler, BkPlace place) {
    const BkBytecode *bytecode = assembler->bytecode;
    uint64_t size = assembler->bytes->len, most = UINT32_MAX;
    for (size_t i = 0; i < bytecode->head_count; i++) {
        size -= bytecode->head[i].type->size;
        most = bytecode->head[i].role == BK_HEAD_LENGTH
                   ? (UINT64_C(1) << bytecode->head[i].type->size * 8) - 1
                   : most;
    }
    return size <= most || bk_error(assembler->diag, place,
                                    "this is %" PRIu64 " bytes over what its instruction can "
                                    "hold; shorten it",
                                    size - most);
}

void bk_script_parse_string(BkScriptAssembler *assembler, const BkOperandType *type,
                            BkLexer *lexer) {
    const BkScript *script = assembler->original;
    g_auto(BkScriptString) string = bk_script_string_new();
    if (!parse_literal(lexer, &string))
        return;
    const BkScriptText *was = find_original(assembler, type, string.text->str);
    if (was)
        assembler->text_used[was - bk_script_text(script, 0)] = true;
    g_autofree char *tagged = NULL;
    const BkTranslation *translation = translation_of(assembler, was, &tagged);
    if (translation &&
        !take_translation(assembler, was, translation, tagged, &string, lexer->place)) {
        assembler->ok = false;
        return;
    }
    BkPlace place = translation ? translation->place : lexer->place;
    bool changed = !was || strcmp(string.text->str, was->text) != 0;
    /* Leftover bytes belong to the text that they followed. */
    if (changed)
        g_byte_array_set_size(string.tail, 0);
    size_t start = assembler->bytes->len;
    bool ok = bk_script_string_write(type, script->charset, &string, assembler->bytes, place,
                                     assembler->diag);
    if (changed)
        ok &= bk_script_string_check(type, script->charset, string.text->str,
                                     was && string.open ? swallowed_bytes(script, was) : 0, place,
                                     assembler->diag) &&
              check_length_field(assembler, place);
    /* A table may have several ways to spell one text. */
    bool reused = !changed && !assembler->forced &&
                  bk_yaml_get(assembler->node->options, "table") && !string.open;
    if (reused || !ok)
        g_byte_array_set_size(assembler->bytes, (guint)start);
    if (reused)
        bk_write_span(assembler->bytes, bk_span_cut(script->bytes, (size_t)was->bytes.first,
                                                    (size_t)bk_range_size(was->bytes)));
    assembler->ok &= ok;
}

void bk_script_warn_of_lost_translations(const BkScriptAssembler *assembler) {
    for (guint i = 0; i < assembler->original->texts->len; i++) {
        const BkScriptText *text = bk_script_text(assembler->original, i);
        const BkTranslation *translation =
            text->id ? bk_node_translation(assembler->node, text->id) : NULL;
        if (translation && !assembler->text_used[i])
            bk_warn(assembler->diag, translation->place,
                    "this translation is not used: its line was deleted from the "
                    "listing, or changed and has lost its mark ;@%04" PRIX32,
                    text->instruction);
    }
}

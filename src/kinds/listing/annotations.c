/* From the notes into a listing. */
#include "base/number.h"
#include "kinds/listing/listing.h"

enum { COMMENT_COLUMN = 36 };

static bool check_name(const BkNote *note, const char *name, bool (*is_reserved)(BkToken),
                       BkDiag *diag) {
    BkLexer lexer;
    bk_lex_start(&lexer, name, note->place, NULL);
    if (lexer.token.type != BK_TOKEN_NAME || lexer.token.length != strlen(name) ||
        strchr(name, '\''))
        return bk_error(diag, note->place,
                        "wanted a name of letters, digits and _, which starts "
                        "with no digit, found '%s'",
                        name);
    return !is_reserved || !is_reserved(lexer.token) ||
           bk_error(diag, note->place, "'%s' is a register or condition; choose another name",
                    name);
}

static void annotate(BkAnnotation *annotation, const BkNote *note, BkArena *arena) {
    if (strcmp(note->fact, "comment") == 0) {
        const char *text = note->text + strspn(note->text, " \t");
        annotation->comment = *text ? text : NULL;
        return;
    }
    /* The user's lines replace the profile's. */
    bool continues =
        annotation->above && g_strcmp0(annotation->above_place.name, note->place.name) == 0;
    annotation->above =
        continues ? bk_arena_printf(arena, "%s\n%s", annotation->above, note->text) : note->text;
    annotation->above_place = note->place;
}

GHashTable *bk_listing_annotations(const BkNode *node, BkArena *arena, bool (*is_reserved)(BkToken),
                                   BkDiag *diag) {
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    bool ok = true;
    for (guint i = 0; i < node->notes->len; i++) {
        const BkNote *note = node->notes->pdata[i];
        bool is_name = strcmp(note->fact, "name") == 0;
        if (!is_name && strcmp(note->fact, "comment") != 0 && strcmp(note->fact, "above") != 0)
            continue;
        void *key = GUINT_TO_POINTER(note->range.first);
        BkAnnotation *annotation = g_hash_table_lookup(table, key);
        if (!annotation)
            g_hash_table_insert(table, key, annotation = bk_arena_alloc(arena, sizeof *annotation));
        if (!is_name) {
            annotate(annotation, note, arena);
            continue;
        }
        annotation->name = g_strstrip(bk_arena_text(arena, note->text, strcspn(note->text, "#")));
        annotation->name_place = note->place;
        ok &= check_name(note, annotation->name, is_reserved, diag);
    }
    return ok ? g_steal_pointer(&table) : NULL;
}

void bk_listing_end_line(GString *out, size_t line_start, uint32_t address, const char *remark,
                         const char *comment) {
    static const char spaces[COMMENT_COLUMN + 1] = "                                    ";
    size_t width = MIN(out->len - line_start, COMMENT_COLUMN - 1);
    g_string_append_len(out, spaces, (gssize)(COMMENT_COLUMN - width));
    bk_append_hex(g_string_append_len(out, ";@", 2), address, 4);
    if (remark)
        g_string_append_c(g_string_append(g_string_append_c(out, '{'), remark), '}');
    if (comment)
        g_string_append(g_string_append_c(out, ' '), comment);
    g_string_append_c(out, '\n');
}

void bk_listing_write_heading(GString *out, const BkNode *node) {
    g_autofree char *path = bk_notes_spell_node(node->path);
    g_string_append_printf(out,
                           ";| %s\n;| Each ;@ mark is the original address of its line. Keep the "
                           "marks; new lines need none.\n\n",
                           path);
}

void bk_listing_write_above(GString *out, const char *above) {
    while (above) {
        size_t length = strcspn(above, "\n");
        g_string_append(out, length && *above != ';' ? "; " : ";");
        g_string_append_len(out, above, (gssize)length);
        g_string_append_c(out, '\n');
        above = above[length] ? above + length + 1 : NULL;
    }
}

const char *bk_listing_spell(const char *name, const char *scope) {
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : 0;
    return dot && strlen(scope) == length && strncmp(name, scope, length) == 0 ? dot : name;
}

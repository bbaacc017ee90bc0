/* A listing, with its names as links and its references beside them. */
#include "base/lexer.h"
#include "kinds/listing/outline.h"
#include "report/report.h"

enum { INDENT = 4, ROWS_A_CHUNK = 250, MOST_CONSTANTS_UNFOLDED = 8 };

typedef struct Listing {
    BkPageWriter *writer;
    GString *out, *scratch;
    const BkOutline *outline;
    const BkReferrer *referrer; /* may be NULL */
    GHashTable *definitions;    /* full name -> BkLine */
    GHashTable *named;          /* the addresses that notes name */
    int64_t anchored;           /* the last address that was given an id */
    bool awaits_comment;        /* none has come since the last label */
    uint64_t executed;
} Listing;

/* An address has one id, which goes to the first of its label and its statement. */
static void write_id(GString *out, const BkLine *line) {
    if (line->address >= 0)
        bk_append_hex(g_string_append_c(out, 'x'), (uint64_t)line->address, 4);
    else
        bk_append_decimal(g_string_append(out, "line"), line->number);
}

static void open_link(GString *out, const BkLine *target) {
    write_id(g_string_append(out, "<a href=\"#"), target);
    g_string_append(out, "\">");
}

static void add_to_search(const Listing *listing, const char *type, const char *text,
                          const BkLine *line) {
    write_id(g_string_assign(listing->scratch, ".html#"), line);
    bk_writer_index(listing->writer, type, text, listing->scratch->str);
}

static void open_row(Listing *listing, const BkLine *line, const char *class) {
    GString *out = g_string_append(listing->out, "<div");
    if (line->address >= 0 ? line->address != listing->anchored : line->defines != NULL) {
        write_id(g_string_append(out, " id=\""), line);
        g_string_append_c(out, '"');
    }
    listing->anchored = line->address >= 0 ? line->address : listing->anchored;
    if (class)
        g_string_append_c(g_string_append(g_string_append(out, " class=\""), class), '"');
    g_string_append_c(out, '>');
}

static void write_wrapped(GString *out, const char *open, BkToken token, const char *close) {
    bk_html_text_n(g_string_append(out, open), token.text, token.length);
    g_string_append(out, close);
}

static const BkLine *definition_of(const Listing *listing, BkToken name, const char *scope) {
    g_string_assign(listing->scratch, *name.text == '.' ? scope : "");
    g_string_append_len(listing->scratch, name.text, name.length);
    return g_hash_table_lookup(listing->definitions, listing->scratch->str);
}

static void write_token(const Listing *listing, const BkLine *line, BkToken token, bool is_first) {
    GString *out = listing->out;
    const BkLine *target = token.type == BK_TOKEN_NAME && !is_first
                               ? definition_of(listing, token, line->scope)
                               : NULL;
    if (target) {
        open_link(out, target);
        write_wrapped(out, "", token, "</a>");
    } else if (token.type == BK_TOKEN_NAME && is_first) {
        write_wrapped(out, line->defines ? "<dfn>" : "<b>", token,
                      line->defines ? "</dfn>" : "</b>");
    } else if (token.type == BK_TOKEN_NUMBER) {
        write_wrapped(out, "<i>", token, "</i>");
    } else if (token.type == BK_TOKEN_STRING) {
        write_wrapped(out, "<samp>", token, "</samp>");
        g_autofree char *text = g_strndup(token.text + 1, token.length - 2);
        if (line->address >= 0 && strlen(text) > 1)
            add_to_search(listing, "text", text, line);
    } else {
        bk_html_text_n(out, token.text, token.length);
    }
}

static void write_code(const Listing *listing, const BkLine *line) {
    const char *text = line->text + MIN(strspn(line->text, " "), INDENT), *done = text;
    BkLexer lexer;
    g_string_append(listing->out, "<code>");
    for (bk_lex_start(&lexer, text, bk_at(NULL), NULL); lexer.token.type != BK_TOKEN_END;
         bk_lex_next(&lexer)) {
        bk_html_text_n(listing->out, done, (size_t)(lexer.token.text - done));
        write_token(listing, line, lexer.token, done == text);
        done = lexer.token.text + lexer.token.length;
    }
    bk_html_text(listing->out, done);
    g_string_append(listing->out, "</code>");
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !bk_is_name_character(at[-1])) &&
            !bk_is_name_character(at[strlen(word)]))
            return true;
    return false;
}

/* What a statement reaches without naming it, through a register or a table. */
static void write_targets(const Listing *listing, const BkLine *line) {
    static const char *const verbs[] = {[BK_ACCESS_NONE] = "uses",    [BK_ACCESS_JUMP] = "leads to",
                                        [BK_ACCESS_CALL] = "calls",   [BK_ACCESS_READ] = "reads",
                                        [BK_ACCESS_WRITE] = "writes", [BK_ACCESS_TAKE] = "uses"};
    BkLinks links = bk_links_from(listing->referrer, (uint32_t)line->address);
    const BkLink *last = NULL;
    for (const BkLink *link = links.first; link < links.end; link++) {
        const char *name = bk_outline_get(listing->outline->full_names, link->target);
        if (!name || link->way == BK_WAY_POSSIBLE ||
            has_word(line->text, bk_listing_spell(name, line->scope)) ||
            (last && last->target == link->target && last->access == link->access))
            continue;
        g_string_append(listing->out, last ? " " : "<small>");
        if (!last || last->access != link->access)
            g_string_append_c(g_string_append(listing->out, verbs[link->access]), ' ');
        open_link(listing->out, &(BkLine){.address = link->target});
        bk_html_text(listing->out, name);
        g_string_append(listing->out, "</a>");
        last = link;
    }
    g_string_append(listing->out, last ? "</small>" : "");
}

static void write_neighbour(const Listing *listing, int64_t address) {
    const BkNode *node = listing->writer->page->node;
    const BkNode *part = node->is_part ? bk_node_part_at(node->parent, address - node->load) : NULL;
    if (!part || part == node)
        return;
    g_string_append(listing->out, "<small>in ");
    bk_writer_link(listing->writer->report, listing->out,
                   &(BkShownCell){part->given_name, part, address - node->load + part->load});
    g_string_append(listing->out, "</small>");
}

static void count_comment(Listing *listing) {
    listing->writer->page->commented_labels += listing->awaits_comment;
    listing->awaits_comment = false;
}

static bool is_called(const Listing *listing, int64_t address) {
    BkLinks links =
        listing->referrer ? bk_links_to(listing->referrer, bk_one_address(address)) : (BkLinks){};
    for (const BkLink *link = links.first; link < links.end; link++)
        if (link->access == BK_ACCESS_CALL)
            return true;
    return false;
}

static void add_landmark(const Listing *listing, const BkLine *line, const BkAnnotation *notes) {
    BkArena *arena = listing->writer->arena;
    const char *comment =
        notes->above || line->type == BK_LINE_LABEL ? notes->above : line->comment;
    if (!comment && !bk_outline_get(listing->named, line->address) &&
        !is_called(listing, line->address))
        return;
    BkLandmark landmark = {bk_arena_copy(arena, line->defines),
                           bk_arena_copy(arena, comment ? comment : ""), line->address};
    g_array_append_val(listing->writer->landmarks, landmark);
}

static void write_definition(Listing *listing, const BkLine *line) {
    add_to_search(listing, "name", line->defines, line);
    if (line->address < 0)
        return;
    const BkAnnotation *annotation = bk_outline_get(listing->outline->annotations, line->address);
    listing->writer->page->labels++;
    listing->awaits_comment = true;
    if (annotation->above)
        count_comment(listing);
    add_landmark(listing, line, annotation);
    bk_report_referrers(listing->writer, bk_one_address(line->address), listing->out);
}

static void write_label(Listing *listing, const BkLine *line) {
    open_row(listing, line, "label");
    bk_html_text(g_string_append(listing->out, "<dfn>"), bk_listing_spell(line->text, line->scope));
    g_string_append(listing->out, "</dfn>");
    write_definition(listing, line);
    g_string_append(listing->out, "</div>\n");
}

static void write_statement(Listing *listing, const BkLine *line) {
    GString *out = listing->out;
    bool has_links = listing->referrer && line->address >= 0 && !line->defines;
    bool ran = has_links && bk_ranges_hold(listing->referrer->seen[BK_SEEN_RUN], line->address);
    listing->executed += ran;
    open_row(listing, line, ran ? "ran" : line->defines ? "constant" : NULL);
    if (line->address >= 0) {
        open_link(out, line);
        bk_append_hex(out, (uint64_t)line->address, 4);
        g_string_append(out, "</a>");
    }
    write_code(listing, line);
    size_t before = out->len, empty = g_string_append(out, "<div>")->len;
    if (line->comment) {
        bk_html(out, "<em>%s</em>", line->comment);
        add_to_search(listing, "comment", line->comment, line);
    }
    if (has_links)
        write_targets(listing, line);
    /* A remark that is a name has been linked as a target. */
    if (line->remark && !(has_links && g_hash_table_contains(listing->definitions, line->remark))) {
        bk_html_text(g_string_append(out, "<small class=\"remark\">"), line->remark);
        g_string_append(out, "</small>");
    }
    if (line->defines && line->address >= 0)
        write_neighbour(listing, line->address);
    if (line->defines)
        write_definition(listing, line);
    if (line->comment)
        count_comment(listing);
    if (out->len == empty)
        g_string_truncate(out, before);
    else
        g_string_append(out, "</div>");
    g_string_append(out, "</div>\n");
}

static void write_line(Listing *listing, const BkLine *line) {
    if (line->type == BK_LINE_STATEMENT) {
        write_statement(listing, line);
    } else if (line->type == BK_LINE_LABEL) {
        write_label(listing, line);
    } else if (line->type == BK_LINE_COMMENT) {
        bk_html(listing->out, "<p>%s</p>\n", line->comment);
        if (line->address >= 0 && *line->comment)
            add_to_search(listing, "comment", line->comment, line);
    } else if (*line->text) {
        bk_html(listing->out, "<p class=\"remark\">%s</p>\n",
                line->text + strspn(line->text, ";| "));
    } else {
        g_string_append(listing->out, "<hr>");
    }
}

static void write_lines(Listing *listing, guint first, guint end) {
    BkChunks chunks = {listing->out, .per_chunk = ROWS_A_CHUNK};
    for (guint i = first; i < end; i++) {
        bk_chunks_row(&chunks);
        write_line(listing, bk_outline_line(listing->outline, i));
    }
    bk_chunks_end(&chunks);
}

/* The heading, which speaks to those who edit the file, is left out, and the constants after it
 * are folded away, so that the page opens on code. */
static void write_all(Listing *listing) {
    const BkOutline *outline = listing->outline;
    guint first = 0, count = outline->lines->len, constants = 0;
    while (first < count && bk_outline_line(outline, first)->type == BK_LINE_OTHER)
        first++;
    guint end = first;
    for (guint i = first; i < count; i++) {
        const BkLine *line = bk_outline_line(outline, i);
        if (line->type == BK_LINE_LABEL || (line->type == BK_LINE_STATEMENT && !line->defines))
            break;
        constants += line->defines != NULL;
        end = line->defines ? i + 1 : end;
    }
    if (constants > MOST_CONSTANTS_UNFOLDED) {
        bk_html(listing->out, "<details><summary>%s variables and constants</summary>",
                bk_words_count(constants).text);
        write_lines(listing, first, end);
        g_string_append(listing->out, "</details>");
        first = end;
    }
    write_lines(listing, first, count);
}

static GHashTable *definitions_in(const BkOutline *outline) {
    GHashTable *definitions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < outline->lines->len; i++) {
        BkLine *line = bk_outline_line(outline, i);
        if (line->defines)
            g_hash_table_insert(definitions, (char *)line->defines, line);
    }
    return definitions;
}

static GHashTable *named_by_notes(const BkNode *node) {
    GHashTable *named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < node->notes->len; i++) {
        BkNote *note = node->notes->pdata[i];
        if (strcmp(note->fact, "name") == 0)
            g_hash_table_insert(named, GUINT_TO_POINTER(note->range.first), note);
    }
    return named;
}

void bk_report_listing(BkDescription *out, const char *text) {
    BkPageWriter *writer = (BkPageWriter *)out;
    const BkNode *node = writer->page->node;
    g_autoptr(BkOutline) outline = bk_outline_new(text, NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GHashTable) definitions = definitions_in(outline), named = named_by_notes(node);
    Listing listing = {writer,
                       writer->body,
                       scratch,
                       outline,
                       bk_references_of(writer->report->references, node),
                       definitions,
                       named,
                       -1};
    writer->landmarks = g_array_new(FALSE, FALSE, sizeof(BkLandmark));
    bk_writer_section(writer, NULL);
    g_string_append(writer->body, "<div class=\"listing\">");
    write_all(&listing);
    g_string_append(writer->body, "</div>\n");
    bk_show_fact(out, "Labels", "%s", bk_words_count(writer->page->labels).text);
    if (listing.executed)
        bk_html(writer->facts,
                "<div class=\"ran\"><dt>Executed in runs</dt><dd>%s line%s</dd></div>",
                bk_words_count(listing.executed).text, bk_plural(listing.executed));
}

/* The references to a name, an address or a string. */
#include "base/order.h"
#include "kinds/code/names.h"
#include "kinds/xref/xref.h"

/* A string may start with its length, its place on the screen or its colour. */
enum { LONGEST_HEADER = 4 };

static const char *const accesses[] = {"take", "jump", "call", "read", "write", "take"};
static const char *const ways[] = {"direct", "table", "register", "indexed", "possible"};

typedef struct Search {
    BkXref *xref;
    GHashTable *searched; /* BkReferrer */
    bool from_start;      /* a number that falls inside the target is only chance */
} Search;

static void add_references(Search *search, const BkReferrer *referrer, BkRange range) {
    BkXref *xref = search->xref;
    if (g_hash_table_add(search->searched, (void *)referrer))
        bk_xref_add_unresolved(xref, referrer);
    BkLinks links =
        bk_links_to(referrer, (BkRange){range.first - BK_WIDEST_ACCESS + 1, range.last});
    for (const BkLink *link = links.first; link < links.end; link++) {
        if ((int64_t)link->target + link->size <= range.first ||
            (search->from_start && link->way == BK_WAY_POSSIBLE && link->target != range.first))
            continue;
        BkXrefLine line =
            bk_xref_line(xref, referrer, bk_one_address(link->from), accesses[link->access]);
        line.how = ways[link->way];
        g_array_append_val(xref->references, line);
    }
    for (size_t seen = 0; seen < BK_SEEN_COUNT; seen++) {
        if (!bk_ranges_find(referrer->seen[seen], range))
            continue;
        BkXrefLine line = bk_xref_line(xref, referrer, range, bk_seen_facts[seen]);
        g_array_append_val(xref->observed, line);
    }
}

/* `text` is NULL unless it is a string. */
static void add_target(Search *search, const BkReferrer *owner, BkRange range, const char *text) {
    BkXrefLine line = bk_xref_line(search->xref, owner, range, text ? "string" : "address");
    line.text = text ? text : "";
    g_array_append_val(search->xref->targets, line);
}

static void search_around(Search *search, const BkReferrer *owner, BkRange range) {
    for (guint i = 0; i < search->xref->referrers->len; i++)
        if (bk_referrers_share(owner, bk_xref_referrer(search->xref, i), range.first))
            add_references(search, bk_xref_referrer(search->xref, i), range);
}

static int compare_references(const void *a, const void *b) {
    const BkXrefLine *left = a, *right = b;
    int order = strcmp(left->node, right->node);
    if (!order)
        order = BK_ORDER(left->range.first, right->range.first);
    return order ? order : strcmp(left->what, right->what);
}

static const BkXrefAnswer *finish(BkXref *xref) {
    g_array_sort(xref->references, compare_references);
    BkXrefLine *lines = (void *)xref->references->data;
    guint kept = 0;
    for (guint i = 0; i < xref->references->len; i++)
        if (!kept || compare_references(&lines[kept - 1], &lines[i]) != 0)
            lines[kept++] = lines[i];
    g_array_set_size(xref->references, kept);
    return bk_xref_end(xref);
}

static bool find_name(const BkReferrer *referrer, const char *name, uint32_t *address) {
    if (!referrer->script)
        return bk_code_find_name(referrer->node, name, address);
    GHashTableIter names;
    g_hash_table_iter_init(&names, referrer->script->names);
    for (void *key, *value; g_hash_table_iter_next(&names, &key, &value);) {
        *address = GPOINTER_TO_UINT(key);
        if (strcmp(value, name) == 0)
            return true;
    }
    return false;
}

static bool is_covered(const Search *search, const BkReferrer *referrer, uint32_t address) {
    return referrer->script && address >= BK_VARIABLE_STEP &&
           g_hash_table_contains(search->searched, referrer);
}

/* A name that was typed into a listing counts before it has reached the notes. */
static void read_edited_listings(BkXref *xref) {
    if (!xref->project->ledger)
        return;
    bk_project_find_edits(xref->project, NULL, NULL);
    for (guint i = 0; i < xref->nodes->len; i++) {
        BkNode *node = xref->nodes->pdata[i];
        if (bk_code_of(node) && node->touched && !node->imported)
            bk_node_import(xref->project, node, NULL);
    }
}

static bool search_name(Search *search, const char *name) {
    for (guint i = 0; i < search->xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(search->xref, i);
        uint32_t address;
        if (!find_name(referrer, name, &address) || is_covered(search, referrer, address))
            continue;
        add_target(search, referrer, bk_one_address(address), NULL);
        search_around(search, referrer, bk_one_address(address));
    }
    return search->xref->targets->len > 0;
}

static void search_range(Search *search, BkRange range) {
    for (guint i = 0; i < search->xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(search->xref, i);
        guint before = search->xref->references->len;
        add_references(search, referrer, range);
        if (!referrer->text && search->xref->references->len > before)
            add_target(search, referrer, range, NULL);
    }
}

const BkXrefAnswer *bk_xref_find(BkXref *xref, const char *target, BkDiag *diag) {
    g_autoptr(GHashTable) searched = g_hash_table_new(NULL, NULL);
    Search search = {xref, searched};
    BkRange range;
    bk_xref_begin(xref);
    if (search_name(&search, target))
        return finish(xref);
    if (bk_parse_range(target, &range) && range.first >= 0 && range.last <= UINT32_MAX) {
        search_range(&search, range);
        return finish(xref);
    }
    read_edited_listings(xref);
    if (search_name(&search, target))
        return finish(xref);
    bk_error(diag, bk_at(NULL),
             "nothing is called '%s'; give a label, an address such as 0x1F00, or --string TEXT",
             target);
    return NULL;
}

static bool is_data(const BkAnalysis *analysis, int64_t address) {
    return bk_marked(analysis, address, BK_MARK_OWN) &&
           !bk_marked(analysis, address, BK_MARK_CODE | BK_MARK_POINTER);
}

static bool is_letter(const BkAnalysis *analysis, int64_t address) {
    return is_data(analysis, address) && g_ascii_isprint((char)analysis->memory[address]);
}

static bool is_target(const BkReferrer *referrer, int64_t address) {
    BkLinks links = bk_links_to(referrer, bk_one_address(address));
    return links.first < links.end;
}

BkRange bk_xref_string_around(const BkReferrer *referrer, BkRange found) {
    const BkAnalysis *analysis = referrer->code->analysis;
    int64_t start = found.first;
    while (!is_target(referrer, start) && is_letter(analysis, start - 1))
        start--;
    bool is_short_string = true;
    for (int64_t at = start - 1;
         !is_target(referrer, start) && at >= start - LONGEST_HEADER && is_data(analysis, at);
         at--) {
        is_short_string &= at == start - 1 || is_letter(analysis, at);
        if (is_target(referrer, at))
            return (BkRange){is_short_string && at < start - 1 ? start : at, found.last};
    }
    return (BkRange){start, found.last};
}

BkRange bk_xref_string_range(const BkReferrer *referrer, const BkString *string) {
    return (BkRange){string->range.first + referrer->node->load,
                     string->range.last + referrer->node->load};
}

/* In a string that is known, the bytes count only if they are the same characters. */
static void add_found_bytes(Search *search, const BkReferrer *referrer, BkRange found,
                            const char *text) {
    const BkProgramFile *program = bk_program_of(referrer->node);
    const BkFoundString *string =
        program ? bk_program_string_at(program, (uint32_t)found.first) : NULL;
    while (string && string->is_tail)
        string--;
    if (string && !strstr(string->text, text) && !strpbrk(text, "\r\t$"))
        return;
    BkRange range =
        string ? (BkRange){string->address, found.last} : bk_xref_string_around(referrer, found);
    GArray *targets = search->xref->targets;
    const BkXrefLine *last =
        targets->len ? &g_array_index(targets, BkXrefLine, targets->len - 1) : NULL;
    if (string && last && last->node == referrer->node->path && last->range.first == range.first)
        g_array_set_size(targets, targets->len - 1);
    add_target(search, referrer, string ? bk_range_sized(string->address, string->size) : range,
               string ? string->text : bk_arena_copy(search->xref->arena, text));
    search->from_start = string != NULL;
    search_around(search, referrer, range);
    search->from_start = false;
}

static void search_encoded(Search *search, const BkReferrer *referrer, const char *text,
                           BkSpan bytes) {
    const BkAnalysis *analysis = referrer->code->analysis;
    for (size_t at = analysis->first; bytes.size && at + bytes.size <= analysis->end; at++)
        if (analysis->memory[at] == bytes.data[0] &&
            bk_marked(analysis, (int64_t)at, BK_MARK_OWN) &&
            memcmp(analysis->memory + at, bytes.data, bytes.size) == 0)
            add_found_bytes(search, referrer, bk_range_sized((int64_t)at, (int64_t)bytes.size),
                            text);
}

static void search_bytes(Search *search, const BkReferrer *referrer, const char *text) {
    const BkProgramFile *program = bk_program_of(referrer->node);
    if (!program)
        search_encoded(search, referrer, text, bk_span_of_text(text));
    for (int wide = 0; program && wide <= (program->executable->format == BK_EXE_PE); wide++) {
        g_autoptr(BkCharset) charset = wide ? bk_charset_for_encoding("utf-16le", bk_at(NULL), NULL)
                                            : bk_program_charset(referrer->node, NULL);
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        if (bk_charset_encode(charset, text, bytes, bk_at(NULL), NULL))
            search_encoded(search, referrer, text, bk_span_of(bytes));
    }
}

static void search_text(Search *search, const BkReferrer *referrer, const char *text) {
    for (guint i = 0; i < referrer->text->strings->len; i++) {
        const BkString *string = bk_text_string(referrer->text, i);
        if (!strstr(string->text, text))
            continue;
        add_target(search, referrer, bk_xref_string_range(referrer, string), string->text);
        search_around(search, referrer, bk_xref_string_range(referrer, string));
    }
}

/* A script's strings lie inside the instructions that use them. */
static void search_script(Search *search, const BkReferrer *referrer, const char *text) {
    for (guint i = 0; i < referrer->script->texts->len; i++) {
        const BkScriptText *string = bk_script_text(referrer->script, i);
        if (!strstr(string->text, text))
            continue;
        add_target(search, referrer, string->bytes, string->text);
        BkXrefLine line =
            bk_xref_line(search->xref, referrer, bk_one_address(string->instruction), "take");
        line.how = ways[BK_WAY_DIRECT];
        g_array_append_val(search->xref->references, line);
    }
}

const BkXrefAnswer *bk_xref_find_string(BkXref *xref, const char *text, BkDiag *diag) {
    g_autoptr(GHashTable) searched = g_hash_table_new(NULL, NULL);
    Search search = {xref, searched};
    bk_xref_begin(xref);
    for (guint i = 0; *text && i < xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(xref, i);
        (referrer->code     ? search_bytes
         : referrer->script ? search_script
                            : search_text)(&search, referrer, text);
    }
    if (xref->targets->len)
        return finish(xref);
    bk_error(diag, bk_at(NULL),
             "no string contains '%s'; case matters, and text that is not ASCII needs a `text` "
             "node with its charset, or an executable's `encoding`",
             text);
    return NULL;
}

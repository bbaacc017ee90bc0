#include "kinds/code/names.h"

#include "analysis/x86.h"
#include "base/number.h"
#include "kinds/code/code.h"

enum {
    LABEL_MARKS = BK_MARK_ENTRY | BK_MARK_SEED | BK_MARK_CALLED | BK_MARK_JUMPED | BK_MARK_USED
};

static const char *own_prefix(const BkAnalysis *analysis, uint32_t address) {
    if (!bk_marked(analysis, address, BK_MARK_CODE))
        return "data";
    if (bk_marked(analysis, address, BK_MARK_ENTRY))
        return "entry";
    return bk_marked(analysis, address, BK_MARK_CALLED | BK_MARK_SEED) ? "sub" : "loc";
}

static void start_name(const BkNode *node, const BkAnalysis *analysis, uint32_t address,
                       GString *name) {
    int64_t offset;
    const BkNode *other = NULL;
    if (bk_marked(analysis, address, BK_MARK_OWN))
        g_string_assign(name, own_prefix(analysis, address));
    else if (!analysis->loading && (other = bk_code_locate(node, address, &offset)) &&
             other->kind != &bk_kind_free)
        g_string_append(g_string_assign(name, g_ascii_isalpha(*other->name) ? "" : "in_"),
                        other->name);
    else
        g_string_assign(
            name, bk_marked(analysis, address, BK_MARK_CALLED | BK_MARK_JUMPED) ? "ext" : "ram");
    for (char *c = name->str; other && *c; c++)
        *c = (char)(g_ascii_isalnum(*c) ? *c : '_');
}

/* Inside an array, a name is made of the array's, the index and the field. */
static void invent_name(const BkNode *node, const BkCode *code, uint32_t address, GString *name) {
    int64_t array = code->structures ? bk_structures_array_at(code->structures, address) : -1;
    uint32_t start = array < 0 ? address : (uint32_t)array;
    const BkAnnotation *given = start < address ? bk_code_annotation(code, start) : NULL;
    const char *known = code->known_names
                            ? g_hash_table_lookup(code->known_names, GUINT_TO_POINTER(address))
                            : NULL;
    if (known) {
        g_string_assign(name, known);
    } else if (given && given->name) {
        g_strdelimit(g_string_assign(name, given->name)->str, ".", '_');
    } else {
        start_name(node, code->analysis, start, name);
        bk_append_hex(g_string_append_c(name, '_'), start, 4);
    }
    if (start < address)
        bk_structures_append_element(code->structures, address, name);
}

/* A use of an address inside a line is written from the line's own label. */
static void mark_lines_that_hold_targets(BkCode *code) {
    BkAnalysis *analysis = code->analysis;
    BK_FOR_EACH_IN (analysis->own, address) {
        if (bk_marked(analysis, address, LABEL_MARKS) && code->item_at[address] != address)
            analysis->marks[code->item_at[address]] |= BK_MARK_USED;
    }
}

static bool report_twin(const BkCode *code, uint32_t earlier, uint32_t address, BkDiag *diag) {
    const BkAnnotation *annotation = bk_code_annotation(code, address);
    if (!annotation || !annotation->name)
        annotation = bk_code_annotation(code, earlier);
    return bk_error(diag, annotation ? annotation->name_place : bk_at(NULL),
                    "both 0x%04" PRIX32 " and 0x%04" PRIX32 " are called '%s'; rename one of them",
                    earlier, address, code->names[address]);
}

/* By address, which spares a large program a look-up for each of its bytes. */
static bool *list_annotated(const BkCode *code) {
    bool *is_annotated = bk_by_address_new(code->analysis, sizeof(bool));
    GHashTableIter annotations;
    g_hash_table_iter_init(&annotations, code->annotations);
    for (void *address; g_hash_table_iter_next(&annotations, &address, NULL);)
        if (bk_address_exists(code->analysis, GPOINTER_TO_UINT(address)))
            is_annotated[GPOINTER_TO_UINT(address)] = true;
    return is_annotated;
}

static void add_page(BkRanges *ranges, const BkAnalysis *analysis, uint32_t address) {
    enum { PAGE = 0x1000 };
    if (bk_address_exists(analysis, address) && !bk_marked(analysis, address, BK_MARK_OWN))
        bk_ranges_add(ranges, (BkRange){MAX(address / PAGE * PAGE, analysis->first),
                                        MIN(address | (PAGE - 1), analysis->end - 1)});
}

/* A Windows program may reserve hundreds of megabytes, and use few addresses there. */
static BkRanges *find_nameable(const BkCode *code) {
    const BkAnalysis *analysis = code->analysis;
    BkRanges *ranges = bk_ranges_new();
    bk_ranges_add_all(ranges, analysis->own);
    if (!analysis->loading) {
        bk_ranges_add(ranges, (BkRange){analysis->first, analysis->end - 1});
        return ranges;
    }
    for (guint i = 0; i < analysis->uses->len; i++)
        add_page(ranges, analysis, g_array_index(analysis->uses, BkUse, i).target);
    GHashTable *tables[] = {code->annotations, code->known_names};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        GHashTableIter addresses;
        g_hash_table_iter_init(&addresses, tables[i]);
        for (void *address; g_hash_table_iter_next(&addresses, &address, NULL);)
            add_page(ranges, analysis, GPOINTER_TO_UINT(address));
    }
    return ranges;
}

bool bk_code_name_addresses(const BkNode *node, BkCode *code, BkDiag *diag) {
    const BkAnalysis *analysis = code->analysis;
    mark_lines_that_hold_targets(code);
    code->nameable = find_nameable(code);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) name = g_string_new(NULL);
    bool annotated = node->notes->len > 0, ok = true;
    bool *is_annotated = list_annotated(code);
    const char *scope = "";
    BK_FOR_EACH_IN (code->nameable, address) {
        if (!(analysis->marks[address] & LABEL_MARKS) && !(annotated && is_annotated[address]))
            continue;
        const BkAnnotation *annotation = annotated ? bk_code_annotation(code, address) : NULL;
        bool own = bk_marked(analysis, address, BK_MARK_OWN);
        bool is_label = own && code->item_at[address] == address;
        if (annotation && annotation->name)
            g_string_append(g_string_assign(name, own && *annotation->name == '.' ? scope : ""),
                            annotation->name);
        else if (own ? is_label && bk_marked(analysis, address, LABEL_MARKS)
                     : annotation || bk_marked(analysis, address, LABEL_MARKS & ~BK_MARK_ENTRY))
            invent_name(node, code, address, name);
        else
            continue;
        code->names[address] = bk_arena_text(code->arena, name->str, name->len);
        if (is_label && !(annotation && annotation->name && *annotation->name == '.'))
            scope = code->names[address];
        void *earlier;
        if (annotated && g_hash_table_lookup_extended(taken, name->str, NULL, &earlier))
            ok = report_twin(code, GPOINTER_TO_UINT(earlier), address, diag);
        if (annotated)
            g_hash_table_insert(taken, (char *)code->names[address], GUINT_TO_POINTER(address));
    }
    bk_by_address_free(analysis, is_annotated, sizeof(bool));
    return (!code->structures || bk_structures_check_names(code->structures, taken, diag)) && ok;
}

const char *bk_code_name_at(const BkNode *node, uint32_t address) {
    const BkCode *code = bk_code_of(node);
    return code && bk_address_exists(code->analysis, address) ? code->names[address] : NULL;
}

/* "DGROUP:0xA0", or "0A3F:00A0" as debuggers and linkers' maps write it. */
static bool parse_segmented(const BkLoading *loading, const char *text, uint32_t *address) {
    g_auto(GStrv) halves = g_strsplit(text, ":", 3);
    int64_t values[2] = {loading->data_segment};
    if (!loading->segments || g_strv_length(halves) != 2)
        return false;
    for (size_t i = g_ascii_strcasecmp(halves[0], "DGROUP") == 0; i < 2; i++) {
        g_autofree char *as_hex = g_strconcat("0x", halves[i], NULL);
        if ((!bk_parse_number(as_hex, &values[i]) && !bk_parse_number(halves[i], &values[i])) ||
            values[i] < 0 || values[i] > UINT16_MAX)
            return false;
    }
    *address = bk_real_address((uint32_t)values[0], (uint32_t)values[1]);
    return true;
}

bool bk_code_find_name(const BkNode *node, const char *name, uint32_t *address) {
    const BkCode *code = bk_code_of(node), *edited = node->imported;
    if (!code)
        return false;
    if (code->analysis->loading && parse_segmented(code->analysis->loading, name, address))
        return true;
    void *typed;
    if (edited && edited->typed_names &&
        g_hash_table_lookup_extended(edited->typed_names, name, NULL, &typed)) {
        *address = GPOINTER_TO_UINT(typed);
        return true;
    }
    const BkSymbol *symbol =
        edited && edited->assembly ? bk_symbols_find(edited->assembly->symbols, name) : NULL;
    int64_t value;
    if (symbol && bk_symbols_evaluate(edited->assembly->symbols, symbol->value, symbol->place, NULL,
                                      &value)) {
        *address = (uint32_t)(symbol->known ? symbol->known_value : value);
        return true;
    }
    BK_FOR_EACH_IN (code->nameable, named) {
        *address = named;
        if (code->names[named] && strcmp(code->names[named], name) == 0)
            return true;
    }
    return false;
}

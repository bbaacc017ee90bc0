/* A game's names in place of addresses, and the other way round. */
#include "base/ranges.h"
#include "kinds/code/names.h"
#include "run/board.h"

static const int64_t *find_name(void *user, const char *name) {
    BkBoard *board = user;
    const GPtrArray *programs = bk_board_programs(board);
    uint32_t address;
    for (guint i = 0; i < programs->len; i++) {
        if (bk_code_find_name(programs->pdata[i], name, &address)) {
            int64_t *value = bk_arena_alloc(board->arena, sizeof *value);
            *value = address;
            return value;
        }
    }
    return NULL;
}

BkFormulaScope bk_board_names(BkBoard *board) {
    return (BkFormulaScope){board->arena, find_name, board,
                            "a name from the listing, or a number such as 0xE0CA"};
}

bool bk_board_number(BkBoard *board, const char *text, int64_t largest, BkPlace place,
                     int64_t *value, BkDiag *diag) {
    if (!bk_parse_number(text, value)) {
        BkFormulaScope names = bk_board_names(board);
        const BkExpr *formula = bk_formula_parse(text, &names, place, diag);
        if (!formula)
            return false;
        *value = bk_formula_value(formula, board->machine->core);
    }
    return (*value >= 0 && *value <= largest) ||
           bk_error(diag, place, "wanted 0 to 0x%" PRIX64 ", found %s", largest, text);
}

bool bk_board_range(BkBoard *board, const char *text, BkPlace place, BkRange *range, BkDiag *diag) {
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    const char *first = ends[0] ? ends[0] : "", *last = ends[0] && ends[1] ? ends[1] : first;
    if (!bk_board_number(board, first, BK_Z80_SPACE - 1, place, &range->first, diag) ||
        !bk_board_number(board, last, BK_Z80_SPACE - 1, place, &range->last, diag))
        return false;
    return range->first <= range->last ||
           bk_error(diag, place, "the range '%s' runs backwards; put the lower address first",
                    text);
}

/* The node of ROM that the instruction lies in, whichever bank is mapped now. */
static const BkNode *program_of(BkBoard *board, const BkHit *hit) {
    const GPtrArray *pages = board->machine->memory->pages, *programs = bk_board_programs(board);
    for (guint i = 0; i < pages->len; i++) {
        const BkPage *page = pages->pdata[i];
        if (!page->region || page->bank != hit->bank || page->address != (hit->pc & 0xFF00))
            continue;
        for (guint k = 0; k < programs->len; k++) {
            const BkNode *node = programs->pdata[k];
            if (strcmp(bk_node_host(node)->path, page->region) == 0 &&
                bk_range_holds(node->at, (int64_t)page->offset + (hit->pc & 0xFF)))
                return node;
        }
    }
    return NULL;
}

/* Owned: the node's labels, by their addresses in the edited program. */
static const char **labels_of(const BkNode *node) {
    const char **labels = g_new0(const char *, BK_Z80_SPACE);
    for (uint32_t original = 0; original < BK_Z80_SPACE; original++) {
        const char *name = bk_code_name_at(node, original);
        uint32_t address = original;
        if (name && (!node->imported || bk_code_find_name(node, name, &address)))
            labels[address % BK_Z80_SPACE] = name;
    }
    return labels;
}

static char *place_among(const char **labels, const BkNode *node, uint32_t address) {
    uint32_t start = address;
    while (start > MAX(node->load + node->at.first, 0) && !labels[start])
        start--;
    return !labels[start] || start == address
               ? g_strdup(labels[start])
               : g_strdup_printf("%s+%u", labels[start], address - start);
}

char *bk_board_place(BkBoard *board, uint16_t address) {
    const BkNode *node =
        program_of(board, &(BkHit){.pc = address,
                                   .bank = bk_memory_page(board->machine->memory, address)->bank});
    g_autofree const char **labels = node ? labels_of(node) : NULL;
    return node ? place_among(labels, node, address) : NULL;
}

void bk_board_name_watches(BkBoard *board, GArray *watches) {
    g_autoptr(GHashTable) by_node = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < watches->len; i++) {
        BkWatch *watch = &g_array_index(watches, BkWatch, i);
        const BkNode *node = program_of(board, &watch->first);
        if (!node)
            continue;
        const char **labels = g_hash_table_lookup(by_node, node);
        if (!labels)
            g_hash_table_insert(by_node, (BkNode *)node, labels = labels_of(node));
        watch->place = place_among(labels, node, watch->first.pc);
    }
}

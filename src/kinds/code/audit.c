/* After code has shifted: everything that may still point at where it was. */
#include "base/number.h"
#include "kinds/code/code.h"

typedef struct Audit {
    const BkNode *node;
    const BkCode *code;
    const BkAnalysis *analysis;
    const BkSpace *space;
    const char *spelled; /* the node's path in the notes */
    GHashTable *lines;   /* new offset -> BkStatement, if the listing was read */
    bool ok;
    BkDiag *diag;
} Audit;

static BkPlace place_of(const Audit *audit, uint32_t address) {
    int64_t offset = (int64_t)audit->code->item_at[address] - audit->node->load, now;
    const BkStatement *line = bk_marked(audit->analysis, address, BK_MARK_OWN) &&
                                      bk_space_where(audit->space, offset, &now)
                                  ? g_hash_table_lookup(audit->lines, GSIZE_TO_POINTER(now))
                                  : NULL;
    return line ? line->place : bk_at(audit->node->path);
}

static bool has_shifted(const Audit *audit, uint32_t address) {
    int64_t offset, now;
    return bk_code_locate(audit->node, address, &offset) &&
           bk_ranges_hold(audit->space->shifted, offset) &&
           !(bk_space_where_target(audit->space, offset, &now) && now == offset);
}

static bool is_left_alone(const Audit *audit, uint32_t address, uint32_t size) {
    return bk_space_left_alone(audit->space, size, bk_pointer_site(address - audit->node->load));
}

/* How far an address has moved; INT64_MAX if it is gone. */
static int64_t shift_of(const Audit *audit, uint32_t address) {
    int64_t offset, now;
    if (!bk_code_locate(audit->node, address, &offset))
        return 0;
    return bk_space_where_target(audit->space, offset, &now) ? now - offset : INT64_MAX;
}

/* Code that is inserted right at a fixed address runs first, and then falls into the old. */
static bool is_still_entered(const Audit *audit, uint32_t address) {
    int64_t shift = shift_of(audit, address), offset = address - audit->node->load;
    if (shift == 0 || shift == INT64_MAX || shift < 0)
        return shift == 0 || !has_shifted(audit, address);
    for (int64_t at = offset; at < offset + shift;) {
        const BkStatement *line = g_hash_table_lookup(audit->lines, GSIZE_TO_POINTER(at));
        int64_t mark = line ? bk_listing_mark(line->comment) : 0;
        if (!line || !line->form ||
            (mark >= 0 && shift_of(audit, (uint32_t)mark) == at + audit->node->load - mark))
            return false;
        at += line->size;
    }
    return true;
}

static bool lands_in_growth(const Audit *audit, uint32_t target) {
    int64_t offset = target - audit->node->load;
    return offset >= (int64_t)bk_data_size(audit->space->original) && offset < audit->space->size;
}

static bool is_stale(const Audit *audit, const BkUse *use) {
    if (use->field_size == 0)
        return is_left_alone(audit, use->from, 1) && !is_still_entered(audit, use->target);
    if (use->form != BK_USE_WHOLE)
        return shift_of(audit, use->target) !=
                   (use->form == BK_USE_DISTANCE ? shift_of(audit, use->base) : 0) &&
               is_left_alone(audit, use->field_at, 1);
    if (use->field_size == 1)
        return shift_of(audit, use->from) != shift_of(audit, use->target) &&
               is_left_alone(audit, use->field_at, 1);
    return (has_shifted(audit, use->target) || lands_in_growth(audit, use->target)) &&
           is_left_alone(audit, use->field_at, 2);
}

/* If it is data after all, following its "operand" would damage it. */
static void check_doubtful_use(Audit *audit, const BkUse *use) {
    if (bk_marked(audit->analysis, use->from, BK_MARK_DOUBTFUL) && use->certain &&
        use->field_size && !bk_marked(audit->analysis, use->from, BK_MARK_SETTLED) &&
        shift_of(audit, use->from) != INT64_MAX &&
        shift_of(audit, use->target) != (use->field_size == 1 ? shift_of(audit, use->from) : 0))
        audit->ok = bk_error(
            audit->diag, place_of(audit, use->from),
            "this is only guessed to be code, and the move would change it; say which it is with "
            "the note: %s 0x%04" PRIX32 " code (or A..B data, and unpack again)",
            audit->spelled, use->from);
}

static void check_use(Audit *audit, const BkUse *use) {
    check_doubtful_use(audit, use);
    if (bk_marked(audit->analysis, use->from, BK_MARK_SETTLED) || !is_stale(audit, use))
        return;
    BkPlace place = place_of(audit, use->from);
    audit->ok = false;
    if (lands_in_growth(audit, use->target))
        bk_error(audit->diag, place,
                 "0x%04" PRIX32 " lay just past the program, which has now grown over it; "
                 "write it from a label at the end, or add the note: %s 0x%04" PRIX32 " settled",
                 use->target, audit->spelled, use->from);
    else if (use->certain)
        bk_error(audit->diag, place,
                 "this refers to 0x%04" PRIX32 " by number, and what was there has moved; "
                 "write its label, keep it in place, or add the note: %s 0x%04" PRIX32 " settled",
                 use->target, audit->spelled, use->from);
    else
        bk_error(audit->diag, place,
                 "the number 0x%04" PRIX32 " may be the address of something that moved; "
                 "say which it is with the note: %s 0x%04" PRIX32 " pointer (or number)",
                 use->target, audit->spelled, use->from);
}

/* `bytes` holds the words of `range`, which is in addresses. */
static void check_words(Audit *audit, BkRange range, const uint8_t *bytes, BkPlace place) {
    uint32_t count = 0, first_word = 0;
    BkRange suspects = {0, 0};
    for (uint32_t address = (uint32_t)range.first; address < range.last; address++) {
        uint32_t word = (uint32_t)bk_load(bytes + (address - range.first), 2, BK_LITTLE);
        if (bk_marked(audit->analysis, address, BK_MARK_SETTLED | BK_MARK_NUMBER) ||
            !has_shifted(audit, word) || !is_left_alone(audit, address, 2))
            continue;
        first_word = count ? first_word : word;
        suspects = (BkRange){count++ ? suspects.first : address, address + 1};
    }
    if (!count)
        return;
    audit->ok = bk_error(
        audit->diag, place.name ? place : place_of(audit, (uint32_t)suspects.first),
        "%" PRIu32 " data word%s here may be the address of something that moved (the first is "
        "0x%04" PRIX32 "); say what this is with the note: %s 0x%04" PRIX64 "..0x%04" PRIX64
        " number (or pointer, jumps, code)",
        count, bk_plural(count), first_word, audit->spelled, suspects.first, suspects.last);
}

static bool is_unclassified(BkItem item) {
    return item.type == BK_ITEM_BYTES || item.type == BK_ITEM_TEXT || item.type == BK_ITEM_WORDS;
}

static void check_data(Audit *audit) {
    const GArray *items = audit->code->items;
    for (guint i = 0; i < items->len; i++) {
        const BkItem *item = &g_array_index(items, BkItem, i);
        if (!is_unclassified(*item))
            continue;
        BkRange block = bk_range_sized(item->address, item->size);
        for (; i + 1 < items->len && is_unclassified(item[1]) && item[1].address == block.last + 1;
             i++)
            block.last += (++item)->size;
        /* A word's other byte may have been taken into a run of filler. */
        if (i + 1 < items->len && item[1].address == block.last + 1 && item[1].type >= BK_ITEM_FILL)
            block.last++;
        check_words(audit, block, audit->analysis->memory + block.first, bk_at(NULL));
    }
}

static void check_raw_neighbours(Audit *audit) {
    const BkNode *node = audit->node;
    for (guint i = 0; node->is_part && i < node->parent->children->len; i++) {
        const BkNode *other = bk_node_child(node->parent, i);
        BkRange range = {other->at.first + node->load,
                         MIN(other->at.last + node->load, (int64_t)audit->analysis->end - 1)};
        if (other->kind == &bk_kind_raw && other->load == node->load && range.first >= 0)
            check_words(audit, range, bk_data_span(other->data).data, bk_at(other->path));
    }
}

static void check_entries_and_jumps(Audit *audit) {
    for (uint32_t address = audit->analysis->first; address < audit->analysis->end; address++) {
        uint32_t marks = audit->analysis->marks[address];
        if ((marks & BK_MARK_ENTRY) && !(marks & BK_MARK_MOVABLE) &&
            !is_still_entered(audit, address))
            audit->ok = bk_error(
                audit->diag, place_of(audit, address),
                "the entry at 0x%04" PRIX32 " has moved, but is entered from outside; keep what "
                "comes before it at its size, or add the note: %s 0x%04" PRIX32 " movable",
                address, audit->spelled, address);
        if ((marks & BK_MARK_UNRESOLVED) && !(marks & BK_MARK_SETTLED) &&
            shift_of(audit, address) != INT64_MAX)
            audit->ok = bk_error(
                audit->diag, place_of(audit, address),
                "this jump's targets are unknown, and may have moved; once every address that it "
                "can get is a label, add the note: %s 0x%04" PRIX32 " settled",
                audit->spelled, address);
    }
}

/* A name for the inside of a line is written `equ $+1`, which holds only directly above that line.
 */
static void check_inner_names(Audit *audit, const BkAssembly *assembly) {
    for (guint i = 0; i < assembly->equates->len; i++) {
        const BkEquate *equate = &g_array_index(assembly->equates, BkEquate, i);
        const BkSymbol *symbol = equate->symbol;
        int64_t mark = bk_listing_mark(equate->comment), load = audit->node->load, value, now;
        if (bk_marked(audit->analysis, mark, BK_MARK_OWN) && audit->code->item_at[mark] != mark &&
            bk_space_where(audit->space, mark - load, &now) &&
            bk_symbols_evaluate(assembly->symbols, symbol->value, symbol->place, NULL, &value) &&
            value != now + load)
            audit->ok = bk_error(audit->diag, symbol->place,
                                 "'%s' names a byte of the line marked %04" PRIX32
                                 ", and no longer points at it; move this directly above that "
                                 "line, or delete its mark if that is meant",
                                 symbol->name, audit->code->item_at[mark]);
    }
}

static bool shifts_own_bytes(const BkNode *node, const BkSpace *space) {
    for (guint i = 0; i < node->extents->len; i++)
        if (bk_ranges_find(space->shifted, bk_ranges_at(node->extents, i)))
            return true;
    return false;
}

bool bk_code_audit(const BkNode *node, BkEncoder *encoder, BkDiag *diag) {
    const BkCode *code = node->model, *edited = node->imported;
    g_autofree char *spelled = bk_notes_spell_node(node->path);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    for (guint i = 0; edited && i < edited->assembly->statements->len; i++) {
        BkStatement *line = &g_array_index(edited->assembly->statements, BkStatement, i);
        int64_t address = bk_assembly_section(edited->assembly, line->section)->address + line->at;
        g_hash_table_insert(lines, GSIZE_TO_POINTER(address - node->load), line);
    }
    Audit audit = {node,    code,  code->analysis, bk_encoder_space(encoder),
                   spelled, lines, true,           diag};
    if (shifts_own_bytes(node, audit.space)) {
        check_entries_and_jumps(&audit);
        check_raw_neighbours(&audit);
    }
    for (guint i = 0; i < code->analysis->uses->len; i++)
        check_use(&audit, &g_array_index(code->analysis->uses, BkUse, i));
    check_data(&audit);
    if (edited)
        check_inner_names(&audit, edited->assembly);
    if (!audit.ok)
        bk_note(diag, bk_at(node->path),
                "notes go in notes.txt; one line settles a whole range: %s A..B settled", spelled);
    return audit.ok;
}

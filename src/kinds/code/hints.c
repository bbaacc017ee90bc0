/* What the profile, the notes and the neighbouring parts say about a program. */
#include "kinds/code/code.h"

const BkFact bk_code_facts[] = {
    BK_LISTING_FACTS,
    BK_STRUCTURE_FACTS,
    {"code", true, false, "code starts at A; with a range, all of it is code"},
    {"data", true, false, "not code"},
    {"text", true, false, "data that is text"},
    {"words", true, false, "data to show as 16-bit words"},
    {"pointer", true, false,
     "the operand of the instruction at A, or each word of the range, is an address"},
    {"jumps", true, false, "likewise, and what it points at is code"},
    {"number", true, false, "the operands and data words here are not addresses"},
    {"settled", true, false,
     "no number, data word or unresolved jump here needs to follow code that moves"},
    {"padding", true, false, "filler that inserted code may use up"},
    {"inline", false, true,
     "calls of this routine are followed by arguments: a count of bytes, or `until 0` for up to "
     "that byte",
     BK_ABOUT_LABEL},
    {"noreturn", false, false, "calls of this routine do not come back", BK_ABOUT_LABEL},
    {"movable", false, false, "nothing outside relies on the address of this entry",
     BK_ABOUT_LABEL},
    {"executed", true, false, "a run executed these instructions", BK_ABOUT_RUN},
    {"read", true, false, "a run read these bytes", BK_ABOUT_RUN},
    {"written", true, false, "a run wrote these bytes", BK_ABOUT_RUN},
    {},
};

typedef struct Hint {
    const char *fact;
    uint32_t on_first, on_all,
        on_words;       /* marks for the first address, each one, every other one */
    uint32_t on_ranges; /* for each address, but only if there are several */
} Hint;

static const Hint hints[] = {
    {"code", .on_first = BK_MARK_SEED, .on_ranges = BK_MARK_EXECUTED},
    {"data", .on_all = BK_MARK_DATA},
    {"text", .on_all = BK_MARK_DATA | BK_MARK_TEXT | BK_MARK_NUMBER},
    {"words", .on_all = BK_MARK_DATA, .on_words = BK_MARK_WORD},
    {"pointer", .on_words = BK_MARK_NOTED, .on_ranges = BK_MARK_DATA},
    {"jumps", .on_words = BK_MARK_NOTED | BK_MARK_NOTED_CODE, .on_ranges = BK_MARK_DATA},
    {"number", .on_all = BK_MARK_NUMBER},
    {"settled", .on_all = BK_MARK_SETTLED},
    {"padding", .on_all = BK_MARK_DATA | BK_MARK_PADDING | BK_MARK_NUMBER},
    {"movable", .on_first = BK_MARK_MOVABLE},
    {"executed", .on_all = BK_MARK_EXECUTED},
};

static bool apply_convention(const BkNote *note, BkAnalysis *analysis, BkDiag *diag) {
    g_autofree char *word = g_strstrip(g_strndup(note->text, strcspn(note->text, "#")));
    bool has_end = g_str_has_prefix(word, "until ");
    int64_t size = BK_NO_RETURN;
    if (strcmp(note->fact, "inline") == 0 &&
        (!bk_parse_number(word + (has_end ? strlen("until ") : 0), &size) || size < 0 ||
         size > UINT8_MAX))
        return bk_error(
            diag, note->place,
            "'inline' wants a count of bytes, or 'until' and the byte that ends them; found '%s'",
            word);
    size += has_end ? BK_INLINE_UNTIL : 0;
    g_hash_table_insert(analysis->conventions, GUINT_TO_POINTER(note->range.first),
                        GINT_TO_POINTER(size));
    return true;
}

static bool apply_note(const BkNote *note, BkAnalysis *analysis, BkDiag *diag) {
    BkRange range = note->range;
    if (range.first < analysis->first || range.last >= analysis->end)
        return bk_error(diag, note->place,
                        "addresses run from %#" PRIx32 " to 0x%" PRIX32 ", found 0x%" PRIX64,
                        analysis->first, analysis->end - 1,
                        range.first < analysis->first ? range.first : range.last);
    if (strcmp(note->fact, "inline") == 0 || strcmp(note->fact, "noreturn") == 0)
        return apply_convention(note, analysis, diag);
    for (const Hint *hint = hints; hint < hints + G_N_ELEMENTS(hints); hint++) {
        if (strcmp(hint->fact, note->fact) != 0)
            continue;
        if (!bk_ranges_find(analysis->own, range) && hint->on_all != BK_MARK_SETTLED &&
            hint->on_all != BK_MARK_NUMBER && hint->on_all != BK_MARK_EXECUTED)
            bk_warn(diag, note->place,
                    "0x%04" PRIX64 " is not among this node's addresses, so the note "
                    "has no effect; notes take addresses, not file offsets",
                    range.first);
        /* A later note overrides an earlier one, and so the profile's. */
        for (int64_t address = range.first; hint->on_first == BK_MARK_SEED && address <= range.last;
             address++)
            analysis->marks[address] &= ~(uint32_t)BK_MARK_DATA;
        bk_analysis_mark(analysis, (BkRange){range.first, range.first}, 1, hint->on_first);
        bk_analysis_mark(analysis, range, 1,
                         hint->on_all | (range.last > range.first ? hint->on_ranges : 0));
        bk_analysis_mark(analysis, range,
                         hint->on_words == BK_MARK_WORD ? 2 : analysis->cpu->address_size,
                         hint->on_words);
    }
    return true;
}

bool bk_code_apply_notes(const BkNode *node, BkAnalysis *analysis, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < node->notes->len; i++)
        ok &= apply_note(node->notes->pdata[i], analysis, diag);
    return ok;
}

static bool mark_entries(const BkNode *node, BkAnalysis *analysis, BkDiag *diag) {
    const BkYaml *entries = bk_yaml_get(node->options, "entries");
    if (!entries && analysis->own->len)
        analysis->marks[bk_ranges_at(analysis->own, 0).first] |= BK_MARK_ENTRY;
    bool ok = true;
    for (size_t i = 0; i < bk_yaml_length(entries); i++) {
        const BkYaml *entry = bk_yaml_item(entries, i);
        int64_t address = bk_yaml_int(entry, NULL, 0);
        if (bk_range_holds(node->at, address - node->load))
            analysis->marks[address] |= BK_MARK_ENTRY;
        else
            ok = bk_error(diag, entry->place,
                          "the entry 0x%04" PRIX64 " lies outside the code, 0x%04" PRIX64
                          "..0x%04" PRIX64 "; is the load address right?",
                          address, node->at.first + node->load, node->at.last + node->load);
    }
    return ok;
}

/* Another part may know that a word in this code points at one of its strings. */
static void mark_known_pointers(const BkNode *node, const BkNode *other, BkAnalysis *analysis) {
    for (guint i = 0; i < other->references->len; i++) {
        const BkNodeReference *reference = &g_array_index(other->references, BkNodeReference, i);
        int64_t site = reference->site.bytes[0], address = site + node->load, offset;
        if (reference->holder || reference->format.size != 2 ||
            reference->site.bytes[1] != site + 1 || !bk_ranges_hold(node->extents, site) ||
            !bk_marked(analysis, address, BK_MARK_OWN))
            continue;
        if (bk_code_locate(node, bk_analysis_word(analysis, (uint32_t)address), &offset) &&
            offset == reference->target)
            analysis->marks[address] |= BK_MARK_NOTED;
    }
}

bool bk_code_apply_hints(const BkNode *node, BkAnalysis *analysis, BkDiag *diag) {
    bool ok = mark_entries(node, analysis, diag);
    for (guint i = 0; node->is_part && i < node->parent->children->len; i++)
        if (bk_node_child(node->parent, i)->kind != &bk_kind_code)
            mark_known_pointers(node, bk_node_child(node->parent, i), analysis);
    return bk_code_apply_notes(node, analysis, diag) && ok;
}

const BkNode *bk_code_locate(const BkNode *node, int64_t address, int64_t *offset) {
    *offset = address - node->load;
    if (bk_ranges_hold(node->extents, *offset))
        return node;
    bool in_own_bank = bk_range_holds(node->at, *offset);
    const BkNode *found = NULL;
    for (guint i = 0; node->is_part && i < node->parent->children->len; i++) {
        const BkNode *other = bk_node_child(node->parent, i);
        int64_t load = in_own_bank || other->kind == &bk_kind_parts ? node->load : other->load;
        if (other->kind == &bk_kind_raw || !bk_ranges_hold(other->extents, address - load))
            continue;
        /* Several banks may appear at one address. */
        if (found && address - load != *offset)
            return NULL;
        found = found ? found : other;
        *offset = address - load;
    }
    return found;
}

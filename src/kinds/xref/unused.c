/* Code, strings and the variables of scripts that nothing uses. */
#include "kinds/xref/mentions.h"

static void report(BkXref *xref, const BkReferrer *referrer, BkRange range, const char *what,
                   const char *text) {
    BkXrefLine line = bk_xref_line(xref, referrer, range, what);
    line.text = text;
    /* The label before it belongs to something else. */
    line.name = strchr(line.name, '+') ? "" : line.name;
    g_array_append_val(xref->unused, line);
}

/* With BK_ACCESS_NONE, in any way. */
static bool is_referred_to(const BkXref *xref, const BkReferrer *owner, BkRange range,
                           BkAccess access) {
    BkMentionSpan near = bk_mentions_near(xref->mentions, owner, range);
    for (const BkMention *mention = near.first; mention < near.end; mention++)
        if ((!access || mention->link->access == access) &&
            bk_referrers_share(owner, mention->referrer, range.first))
            return true;
    return !access && bk_mentions_seen_read(xref->mentions, owner, range);
}

static bool is_entered_from_neighbour(const BkXref *xref, const BkReferrer *owner, BkRange range) {
    BkMentionSpan near = bk_mentions_near(xref->mentions, owner, range);
    for (const BkMention *mention = near.first; mention < near.end; mention++)
        if (mention->referrer != owner && mention->referrer->code &&
            mention->link->access <= BK_ACCESS_CALL &&
            bk_referrers_share(owner, mention->referrer, range.first))
            return true;
    return false;
}

static void add_unreachable_code(BkXref *xref, const BkReferrer *referrer, const bool *reached) {
    g_autoptr(BkRanges) blocks = bk_ranges_new();
    for (guint i = 0; i < referrer->code->items->len; i++) {
        const BkItem *item = &g_array_index(referrer->code->items, BkItem, i);
        if (item->type == BK_ITEM_INSTRUCTION && !reached[item->address] &&
            !bk_marked(referrer->code->analysis, item->address, BK_MARK_PADDING))
            bk_ranges_add(blocks, bk_range_sized(item->address, item->size));
    }
    for (guint i = 0; i < blocks->len; i++) {
        BkRange block = bk_ranges_at(blocks, i);
        if (!is_entered_from_neighbour(xref, referrer, block))
            report(xref, referrer, block, "code",
                   bk_marked(referrer->code->analysis, block.first, BK_MARK_DOUBTFUL)
                       ? "nothing reaches it; it may be data"
                       : "nothing reaches it");
    }
}

static void add_strings_in_code(BkXref *xref, const BkReferrer *referrer) {
    const BkAnalysis *analysis = referrer->code->analysis;
    for (guint i = 0, next = 0; i < referrer->code->items->len; i++) {
        const BkItem *item = &g_array_index(referrer->code->items, BkItem, i);
        if (item->type != BK_ITEM_TEXT || item->address < next)
            continue;
        const char *text = (const char *)analysis->memory + item->address;
        uint32_t length = 0;
        while (g_ascii_isprint(text[length]) &&
               (length < item->size ||
                !bk_marked(analysis, item->address + length, BK_MARK_CODE | BK_MARK_USED)))
            length++;
        next = item->address + length;
        BkRange range = bk_range_sized(item->address, length);
        if (length && !bk_marked(analysis, item->address, BK_MARK_TABLE | BK_MARK_READ) &&
            !is_referred_to(xref, referrer, bk_xref_string_around(referrer, range), BK_ACCESS_NONE))
            report(xref, referrer, range, "string", bk_arena_text(xref->arena, text, length));
    }
}

static void add_strings_of_executable(BkXref *xref, const BkReferrer *referrer) {
    const BkProgramFile *program = bk_program_of(referrer->node);
    for (guint i = 0; i < program->strings->len; i++) {
        const BkFoundString *string = bk_program_string(program, i);
        BkRange range = bk_range_sized(string->address, string->size);
        if (!is_referred_to(xref, referrer, range, BK_ACCESS_NONE))
            report(xref, referrer, range, "string", string->text);
    }
}

/* Where no string is pointed at, they are found by counting. */
static void add_strings_of_text(BkXref *xref, const BkReferrer *referrer) {
    guint before = xref->unused->len, count = referrer->text->strings->len;
    for (guint i = 0; i < count; i++) {
        const BkString *string = bk_text_string(referrer->text, i);
        BkRange range = bk_xref_string_range(referrer, string);
        if (!is_referred_to(xref, referrer, range, BK_ACCESS_NONE))
            report(xref, referrer, range, "string", string->text);
    }
    if (!count || xref->unused->len - before < count)
        return;
    g_array_set_size(xref->unused, before);
    g_array_append_val(xref->unresolved,
                       ((BkXrefLine){referrer->node->path, bk_range_sized(0, count), "", "strings",
                                     "", "no pointer to any of them is known"}));
}

static bool goes_by_entries(const BkScript *script) {
    for (guint i = 0; i < script->uses->len; i++)
        if (g_array_index(script->uses, BkScriptUse, i).entry >= 0)
            return true;
    return false;
}

static void add_unused_in_script(BkXref *xref, const BkReferrer *referrer, GHashTable *judged) {
    const BkLink *links = (const void *)referrer->backlinks->data;
    for (guint i = 0; i < referrer->backlinks->len; i++) {
        BkRange variable = bk_one_address(links[i].target);
        if (links[i].access == BK_ACCESS_WRITE &&
            g_hash_table_add(judged,
                             g_strdup_printf("%p %" PRIu32,
                                             (const void *)referrer->script->bytecode->options,
                                             links[i].target)) &&
            !is_referred_to(xref, referrer, variable, BK_ACCESS_READ))
            report(xref, referrer, variable, "variable", "no script reads it; the engine may");
    }
    const BkScript *script = referrer->script;
    guint count = goes_by_entries(script) ? script->instructions->len : 0;
    for (guint i = 0; i < count; i++) {
        uint32_t offset = bk_script_instruction(script, i)->offset;
        if (g_hash_table_contains(script->entry_at, GUINT_TO_POINTER(offset)) &&
            !is_referred_to(xref, referrer, bk_one_address(offset), BK_ACCESS_NONE))
            report(xref, referrer, bk_one_address(offset), "entry",
                   "no script leads here; the engine may");
    }
}

const BkXrefAnswer *bk_xref_unused(BkXref *xref) {
    g_autoptr(GHashTable) judged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bk_xref_begin(xref);
    xref->mentions = bk_mentions_new(xref);
    for (guint i = 0; i < xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(xref, i);
        bk_xref_add_unresolved(xref, referrer);
        if (referrer->script) {
            add_unused_in_script(xref, referrer, judged);
        } else if (referrer->text) {
            add_strings_of_text(xref, referrer);
        } else {
            bool *reached = bk_xref_reach(referrer);
            bk_xref_add_unused_variables(xref, referrer, reached);
            add_unreachable_code(xref, referrer, reached);
            (bk_program_of(referrer->node) ? add_strings_of_executable
                                           : add_strings_in_code)(xref, referrer);
            bk_by_address_free(referrer->code->analysis, reached, sizeof(bool));
        }
    }
    g_clear_pointer(&xref->mentions, bk_mentions_free);
    bk_xref_add_unused_tiles(xref);
    return bk_xref_end(xref);
}

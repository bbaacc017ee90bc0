/* What a run executed, read and wrote, as facts for the disassembler. */
#include "base/lines.h"
#include "base/ranges.h"
#include "files/stage.h"
#include "files/text.h"
#include "kinds/code/names.h"
#include "run/board.h"

/* In the order of BkByteUse's bits. */
static const char *const facts[] = {"executed", "read", "written"};

/* Not one of BkByteUse: this byte is no longer the original's. */
enum { CHANGED = 0x80 };

static const char heading[] =
    "# What runs have seen, in the syntax of notes.txt. Delete this file to forget it.\n";

static bool has_shifted(const BkNode *node) {
    for (uint32_t original = 0, now; node->imported && original < BK_Z80_SPACE; original++) {
        const char *name = bk_code_name_at(node, original);
        if (name && bk_code_find_name(node, name, &now) && now != original)
            return true;
    }
    return false;
}

/* The first program also takes what happened outside ROM. */
static void collect_page(const BkPage *page, const BkNode *node, bool is_first, uint8_t *uses) {
    const BkNode *host = bk_node_host(node);
    BkSpan original = bk_data_span(host->data);
    bool from_host = page->region && strcmp(page->region, host->path) == 0;
    for (uint32_t i = 0; i < BK_Z80_PAGE_SIZE; i++) {
        size_t offset = page->offset + i;
        if (from_host && bk_ranges_hold(node->extents, (int64_t)offset))
            uses[(uint16_t)((int64_t)offset + node->load)] |=
                page->uses[i] | (page->cpu.bytes[i] == original.data[offset] ? 0 : CHANGED);
        else if (is_first && (!page->region || offset >= original.size))
            uses[page->address + i] |= page->uses[i] & (BK_USE_READ | BK_USE_WRITTEN);
    }
}

/* Code that was edited or poked says nothing about the original's instructions. */
static void add_runs(const uint8_t *uses, BkByteUse use, BkRanges *ranges) {
    for (int64_t first = 0, end; first < BK_Z80_SPACE; first = end + 1) {
        uint8_t met = 0;
        for (end = first; end < BK_Z80_SPACE && (uses[end] & use); end++)
            met |= uses[end];
        if (use != BK_USE_EXECUTED || !(met & CHANGED))
            bk_ranges_add(ranges, (BkRange){first, end - 1});
    }
}

/* Moves the lines that say `fact` of `node` into `ranges`, leaving them empty. */
static void take_known(char **lines, const char *node, const char *fact, BkRanges *ranges) {
    size_t length = strlen(node);
    for (; *lines; lines++) {
        if (strncmp(*lines, node, length) != 0 || (*lines)[length] != ' ')
            continue;
        g_auto(GStrv) words = g_strsplit(*lines + length + 1, " ", 2);
        BkRange range;
        if (words[0] && words[1] && strcmp(words[1], fact) == 0 &&
            bk_parse_range(words[0], &range)) {
            bk_ranges_add(ranges, range);
            **lines = '\0';
        }
    }
}

static void write_node(const BkNode *node, const uint8_t *uses, char **known, GString *out) {
    g_autofree char *spelled = bk_notes_spell_node(node->path);
    for (uint32_t bit = 0; bit < G_N_ELEMENTS(facts); bit++) {
        g_autoptr(BkRanges) ranges = bk_ranges_new();
        take_known(known, spelled, facts[bit], ranges);
        add_runs(uses, (BkByteUse)(1 << bit), ranges);
        for (guint i = 0; i < ranges->len; i++)
            g_string_append_printf(out, "%s 0x%04" PRIX64 "..0x%04" PRIX64 " %s\n", spelled,
                                   bk_ranges_at(ranges, i).first, bk_ranges_at(ranges, i).last,
                                   facts[bit]);
    }
}

bool bk_evidence_save(BkProject *project, const GPtrArray *programs, const uint8_t *uses,
                      BkDiag *diag) {
    const char *path = bk_project_path(project, BK_EVIDENCE_FILE);
    g_autofree char *old =
        bk_path_exists(path) ? bk_text_read(path, NULL, diag) : g_strdup(heading);
    if (!old)
        return false;
    g_autofree char **lines = bk_split_lines(old);
    g_autoptr(GString) fresh = g_string_new(NULL);
    for (guint i = 0; i < programs->len; i++)
        write_node(programs->pdata[i], uses + (size_t)i * BK_Z80_SPACE, lines, fresh);
    GString *text = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(text, "%s\n", *line);
    bool same = strcmp(g_string_append(text, fresh->str)->str, old) == 0;
    g_autoptr(BkData) data = bk_data_take_string(text);
    return same || bk_write_file(path, data, NULL, diag);
}

bool bk_board_save_evidence(BkBoard *board, BkDiag *diag) {
    const GPtrArray *pages = board->machine->memory->pages, *programs = bk_board_programs(board);
    g_autofree uint8_t *uses = g_malloc0_n(programs->len, BK_Z80_SPACE);
    for (guint i = 0; i < programs->len; i++)
        for (guint k = has_shifted(programs->pdata[i]) ? pages->len : 0; k < pages->len; k++)
            collect_page(pages->pdata[k], programs->pdata[i], i == 0,
                         uses + (size_t)i * BK_Z80_SPACE);
    return bk_evidence_save(board->project, programs, uses, diag);
}

/* Finding an executable's strings, and the pointers to them that nothing else reveals. */
#include "base/order.h"
#include "kinds/executable/program.h"

enum { ESCAPE = 0x1B, BELL = 7, SHORTEST_UNREFERRED = 4, LONGEST_STRING = 1 << 16 };

/* What is known of an address. */
enum { TAKEN = 1, MAYBE_TAKEN = 2, ACCESSED = 4, PRINTED = 8, NO_TEXT = 16, STARTS_STRING = 32 };

typedef struct Finder {
    BkProgramFile *program;
    BkAnalysis *analysis;
    BkCharset *charset;
    uint8_t *flags; /* by address */
    bool prints;    /* it has DOS print strings that end in a dollar sign */
    GString *scratch;
} Finder;

typedef struct Run {
    uint32_t first, end; /* the terminator lies at `end` */
    uint32_t count, letters, oddities;
    bool is_wide, is_ended;
} Run;

static void flag_range(const Finder *finder, BkRange range) {
    for (int64_t at = MAX(range.first, finder->analysis->first);
         at <= MIN(range.last, (int64_t)finder->analysis->end - 1); at++)
        finder->flags[at] |= NO_TEXT;
}

static void gather_flags(Finder *finder, const BkNode *node) {
    const BkAnalysis *analysis = finder->analysis;
    const BkExecutable *executable = finder->program->executable;
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        bool printed = use->usage == BK_USAGE_PRINTED;
        finder->prints |= printed;
        finder->flags[use->target] |=
            (printed ? PRINTED : 0) | (!use->certain                   ? MAYBE_TAKEN
                                       : use->access == BK_ACCESS_TAKE ? TAKEN
                                                                       : ACCESSED);
        if (analysis->marks[use->from] & BK_MARK_POINTER)
            flag_range(finder, bk_range_sized(use->from, use->field_size));
    }
    for (guint i = 0; i < executable->loader_tables->len; i++)
        flag_range(finder, bk_ranges_at(executable->loader_tables, i));
    for (guint i = 0; i < node->children->len; i++) {
        const BkRanges *extents = bk_node_child(node, i)->extents;
        for (guint j = 0; j < extents->len; j++) {
            int64_t address = bk_executable_address(executable, bk_ranges_at(extents, j).first);
            flag_range(
                finder,
                bk_range_sized(address, address < 0 ? 0 : bk_range_size(bk_ranges_at(extents, j))));
        }
    }
}

static bool may_be_text(const Finder *finder, uint32_t address) {
    return (finder->analysis->marks[address] &
            (BK_MARK_OWN | BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_WORD)) == BK_MARK_OWN &&
           !finder->analysis->loading->relocated[address] && !(finder->flags[address] & NO_TEXT);
}

static bool is_plain(uint8_t byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t' ||
           byte == ESCAPE || byte == BELL;
}

/* Adds the character at `end`. False if there is none. */
static bool extend(const Finder *finder, Run *run) {
    const uint8_t *at = finder->analysis->memory + run->end;
    size_t size = run->is_wide ? 2 : 1;
    bool is_letter = g_ascii_isalnum(*at) || *at == ' ';
    if (!may_be_text(finder, run->end) || (run->is_wide && (at[1] || !is_plain(*at))))
        return false;
    if (*at >= 0x80) {
        size = bk_charset_code_size(finder->charset, (BkSpan){at, 4});
        bk_charset_decode(finder->charset, (BkSpan){at, size},
                          g_string_truncate(finder->scratch, 0));
        bool is_tag = bk_charset_raw_tag(finder->scratch->str) >= 0;
        if (is_tag && size == 1)
            return false;
        /* Chance bytes mostly make half-width kana and rare kanji. */
        is_letter = !is_tag && (size == 1 ? g_utf8_get_char(finder->scratch->str) < 0x250 &&
                                                g_ascii_isalpha(at[-(run->end > run->first)])
                                          : size > 2 || *at < 0x99);
        run->oddities += !is_letter;
    } else if (!is_plain(*at)) {
        return false;
    }
    if (!may_be_text(finder, run->end + (uint32_t)size - 1))
        return false;
    run->count++;
    run->letters += is_letter;
    run->end += (uint32_t)size;
    return true;
}

static bool ends_at_dollar(const Finder *finder, const Run *run) {
    const uint8_t *at = finder->analysis->memory + run->end;
    if (*at != '$' || run->is_wide || !may_be_text(finder, run->end) ||
        !bk_is_real_mode(finder->analysis))
        return false;
    return (finder->flags[run->first] & PRINTED) ||
           (run->count && (at[-1] == '\n' || at[-1] == '\r')) ||
           (finder->prints && (finder->flags[run->end + 1] & (TAKEN | MAYBE_TAKEN) ||
                               !is_plain(at[1]) || !may_be_text(finder, run->end + 1)));
}

static Run read_run(const Finder *finder, uint32_t address, bool is_wide) {
    Run run = {address, address, .is_wide = is_wide};
    while (run.end - address < LONGEST_STRING && !(run.is_ended = ends_at_dollar(finder, &run)) &&
           extend(finder, &run))
        continue;
    const uint8_t *start = finder->analysis->memory + address,
                  *end = finder->analysis->memory + run.end;
    /* If one dollar sign ends it, so does the first. */
    const uint8_t *dollar = run.is_ended ? memchr(start, '$', run.end - address) : NULL;
    if (dollar) {
        run = (Run){address, address, .is_ended = true};
        while (run.end < address + (dollar - start) && extend(finder, &run))
            continue;
        return run;
    }
    run.is_ended |= may_be_text(finder, run.end) && !end[0] &&
                    (!is_wide || (!end[1] && may_be_text(finder, run.end + 1)));
    return run;
}

static bool is_varied(const Finder *finder, const Run *run) {
    const uint8_t *bytes = finder->analysis->memory;
    uint32_t step = run->is_wide ? 2 : 1, changes = 0;
    for (uint32_t at = run->first + step; at < run->end; at += step)
        changes += ABS(bytes[at] - bytes[at - step]) > 1;
    return changes * 4 >= run->count;
}

static bool is_string(const Finder *finder, const Run *run, bool follows_string) {
    uint8_t flags = finder->flags[run->first];
    if (!run->is_ended || !run->count)
        return false;
    if ((flags & PRINTED) || (finder->analysis->marks[run->first] & BK_MARK_TEXT))
        return true;
    if (flags & TAKEN)
        return (run->count > 1 || !(flags & ACCESSED)) &&
               (run->oddities * 3 <= run->count || run->oddities == run->end - run->first);
    uint32_t least = follows_string || (flags & MAYBE_TAKEN) ? 2
                     : flags & ACCESSED                      ? 5
                                                             : SHORTEST_UNREFERRED;
    return run->end - run->first >= least &&
           run->letters * 10 >= run->count * (least == 2 && run->count > 3 ? 4 : 7) &&
           run->oddities * 6 <= run->count && is_varied(finder, run);
}

static void add_string(const Finder *finder, const Run *run, uint32_t first) {
    const uint8_t *memory = finder->analysis->memory;
    GString *text = g_string_truncate(finder->scratch, 0);
    for (uint32_t at = first; run->is_wide && at < run->end; at += 2)
        g_string_append_c(text, (char)memory[at]);
    if (!run->is_wide)
        bk_charset_decode(finder->charset, (BkSpan){memory + first, run->end - first}, text);
    BkFoundString string = {first,
                            run->end - first + (run->is_wide ? 2 : 1),
                            bk_arena_text(finder->program->code.arena, text->str, text->len),
                            memory[run->end],
                            run->is_wide,
                            first > run->first};
    g_array_append_val(finder->program->strings, string);
    finder->flags[first] |= STARTS_STRING;
}

/* Where nothing can be written, a pointer into a string can only be to a shorter string. */
static void accept(const Finder *finder, const Run *run) {
    enum { MOST_TAILS = 16 };
    BkAnalysis *analysis = finder->analysis;
    add_string(finder, run, run->first);
    bk_analysis_mark(analysis, (BkRange){run->first, run->end + run->is_wide}, 1, BK_MARK_TEXT);
    analysis->marks[run->first] |= BK_MARK_USED;
    if (bk_executable_section(finder->program->executable, run->first)->is_writable)
        return;
    Run part = {run->first, run->first, .is_wide = run->is_wide};
    for (uint32_t tails = 0; tails < MOST_TAILS && extend(finder, &part) && part.end < run->end;) {
        if (finder->flags[part.end] & TAKEN) {
            add_string(finder, run, part.end);
            tails++;
        }
    }
}

/* Bytes before a string may happen to be letters, so it starts where it is first pointed at. */
static uint32_t true_start(const Finder *finder, const Run *run, bool follows_string) {
    if (follows_string || (finder->flags[run->first] & (TAKEN | MAYBE_TAKEN)))
        return run->first;
    uint32_t step = run->is_wide ? 2 : 1;
    for (uint32_t at = run->first + step; at < run->end; at += step)
        if (finder->flags[at] &
            (at - run->first < SHORTEST_UNREFERRED ? TAKEN | MAYBE_TAKEN : TAKEN))
            return at;
    return run->first;
}

static void scan(const Finder *finder, BkRange range) {
    const uint8_t *memory = finder->analysis->memory;
    for (uint32_t address = (uint32_t)range.first, last_end = UINT32_MAX; address <= range.last;) {
        if (!memory[address] || !may_be_text(finder, address)) {
            address++;
            continue;
        }
        bool is_wide = !bk_is_real_mode(finder->analysis) && address % 2 == 0 &&
                       !memory[address + 1] && is_plain(memory[address + 2]) &&
                       !memory[address + 3] && !finder->flags[address + 2];
        Run run = read_run(finder, address, is_wide);
        uint32_t start = true_start(finder, &run, address == last_end);
        if (start > address)
            run = read_run(finder, start, is_wide);
        if (is_string(finder, &run, start == last_end)) {
            accept(finder, &run);
            last_end = run.end + (is_wide ? 2 : 1);
        }
        address = MAX(run.end + run.is_ended, address + 1);
    }
}

/* The string that the word at `address` would point at, or -1. */
static int64_t string_pointed_at(const Finder *finder, uint32_t address) {
    const BkAnalysis *analysis = finder->analysis;
    for (uint32_t i = 0; i < analysis->cpu->address_size; i++)
        if ((analysis->marks[address + i] & (BK_MARK_OWN | BK_MARK_CODE | BK_MARK_TABLE |
                                             BK_MARK_TEXT | BK_MARK_NUMBER | BK_MARK_POINTER)) !=
                BK_MARK_OWN ||
            analysis->loading->relocated[address + i])
            return -1;
    uint32_t target = bk_analysis_stored(analysis, address);
    target = bk_is_real_mode(analysis) ? bk_real_address(analysis->loading->data_segment, target)
                                       : target;
    return bk_address_exists(analysis, target) && (finder->flags[target] & STARTS_STRING)
               ? (int64_t)target
               : -1;
}

/* A row of them that code refers to is a table. Any other may be a number. */
static uint32_t add_pointers(const Finder *finder, uint32_t first) {
    BkAnalysis *analysis = finder->analysis;
    uint32_t size = analysis->cpu->address_size, end = first;
    for (int64_t last = -1, target;
         (target = string_pointed_at(finder, end)) >= 0 && target != last; end += size)
        last = target;
    bool is_table = end - first > size && (finder->flags[first] & (TAKEN | MAYBE_TAKEN | ACCESSED));
    if (end == first || (!is_table && !bk_analysis_stored(analysis, first)))
        return first + 1;
    for (uint32_t at = first; at < end; at += size) {
        BkUse use = {at,
                     at,
                     size,
                     (uint32_t)string_pointed_at(finder, at),
                     BK_ACCESS_TAKE,
                     is_table,
                     .base = analysis->loading->data_segment * 16U,
                     .width = 1};
        if (!is_table && !bk_analysis_stored(analysis, at))
            continue;
        g_array_append_val(analysis->uses, use);
        analysis->marks[at] |= is_table ? BK_MARK_POINTER : 0;
    }
    return end;
}

void bk_program_find_strings(const BkNode *node, BkProgramFile *program, BkCharset *charset) {
    BkAnalysis *analysis = program->code.analysis;
    g_autoptr(GString) scratch = g_string_new(NULL);
    Finder finder = {program, analysis, charset, bk_by_address_new(analysis, 1),
                     .scratch = scratch};
    gather_flags(&finder, node);
    for (guint i = 0; i < analysis->own->len; i++)
        scan(&finder, bk_ranges_at(analysis->own, i));
    guint known = analysis->uses->len;
    bool all_are_marked = analysis->loading->has_relocations && !bk_is_real_mode(analysis);
    for (guint i = 0; i < analysis->own->len && !all_are_marked; i++)
        for (BkRange rest = bk_ranges_at(analysis->own, i); rest.first <= rest.last;)
            rest.first = add_pointers(&finder, (uint32_t)rest.first);
    if (analysis->uses->len > known)
        bk_analysis_sort_uses(analysis);
    bk_by_address_free(analysis, finder.flags, 1);
}

static int64_t start_of(const void *string) {
    return ((const BkFoundString *)string)->address;
}

const BkFoundString *bk_program_string_at(const BkProgramFile *program, uint32_t address) {
    if (!bk_marked(program->code.analysis, address, BK_MARK_TEXT))
        return NULL;
    guint after =
        bk_first_at_least(program->strings, sizeof(BkFoundString), start_of, (int64_t)address + 1);
    const BkFoundString *string = after ? bk_program_string(program, after - 1) : NULL;
    return string && address - string->address < string->size ? string : NULL;
}

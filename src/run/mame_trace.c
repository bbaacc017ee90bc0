/* MAME's traces, of any length. A line names no bank, and may come from another revision, so it
 * counts only where the game has the very instruction that it shows. */
#include "base/number.h"
#include "files/text.h"
#include "run/mame.h"

enum { DIGITS = 4, LONGEST_LINE = 1024, MOST_STRANGERS_PERCENT = 10 };

typedef struct Tracer {
    const GPtrArray *programs;
    uint8_t *uses;
    BkMameSummary *summary;
    GString *partial, *scratch; /* the line that a chunk ended in */
    uint64_t lines, known, strangers;
    uint32_t judged[BK_Z80_SPACE]; /* a hash of the text that was last seen at each address */
} Tracer;

/* The length of the instruction there, if it is what `text` shows; else 0, or -1 if none is. */
static int32_t compare(Tracer *tracer, const BkNode *node, uint32_t address, const char *text) {
    GString *ours = g_string_truncate(tracer->scratch, 0);
    int64_t operand;
    uint32_t length = bk_code_instruction_at(node, address, ours, &operand);
    if (!length)
        return -1;
    size_t mnemonic = strcspn(ours->str, " ");
    if (strncmp(ours->str, text, mnemonic) != 0 || g_ascii_isalpha(text[mnemonic]))
        return 0;
    bk_append_hex(g_string_assign(ours, "$"), (uint64_t)operand, DIGITS);
    return operand < 0 || strstr(text, ours->str) ? (int32_t)length : 0;
}

static void judge(Tracer *tracer, uint32_t address, BkSpan shown) {
    g_autofree char *text = g_strndup((const char *)shown.data, shown.size);
    guint owners = 0, fitting = 0, program = 0;
    int32_t length = 0;
    for (guint i = 0; i < tracer->programs->len; i++) {
        int32_t found = compare(tracer, tracer->programs->pdata[i], address, text);
        owners += found >= 0;
        if (found > 0 && !fitting++) {
            program = i;
            length = found;
        }
    }
    tracer->known += fitting > 0;
    tracer->strangers += owners && !fitting;
    if (fitting != 1)
        return;
    uint8_t *uses = tracer->uses + (size_t)program * BK_Z80_SPACE + address;
    tracer->summary->instructions += !*uses;
    memset(uses, BK_USE_EXECUTED, (size_t)length);
}

/* "ADDR: instruction", after whatever a tracelog action has put first. */
static void read_line(Tracer *tracer, BkSpan line) {
    size_t colon = line.size;
    uint32_t hash = 1, address = 0;
    while (colon > 0 && line.data[--colon] != ':')
        hash = hash * 31 + line.data[colon];
    if (colon < DIGITS || line.size < colon + 3 || line.data[colon + 1] != ' ')
        return;
    for (size_t i = colon - DIGITS; i < colon; i++) {
        if (!g_ascii_isxdigit(line.data[i]))
            return;
        address = address * 16 + (line.data[i] & 15U) + (line.data[i] > '9' ? 9 : 0);
    }
    tracer->lines++;
    if (tracer->judged[address] != hash)
        judge(tracer, address, bk_span_cut(line, colon + 2, line.size - colon - 2));
    tracer->judged[address] = hash;
}

static bool read_chunk(void *user, BkSpan chunk) {
    Tracer *tracer = user;
    GString *partial = tracer->partial;
    while (chunk.size) {
        const uint8_t *end = memchr(chunk.data, '\n', chunk.size);
        BkSpan line = {chunk.data, end ? (size_t)(end - chunk.data) : chunk.size};
        chunk = end ? bk_span_cut(chunk, line.size + 1, chunk.size - line.size - 1) : (BkSpan){};
        if (partial->len || !end) {
            g_string_append_len(partial, (const char *)line.data,
                                (gssize)MIN(line.size, LONGEST_LINE - partial->len));
            line = (BkSpan){(const uint8_t *)partial->str, partial->len};
        }
        if (end) {
            read_line(tracer, line);
            partial->len = 0;
        }
    }
    return true;
}

/* MAME writes ASCII, which is streamed; PowerShell turns what it filters into UTF-16. */
static BkData *open_trace(const char *path, BkDiag *diag) {
    g_autoptr(BkData) data = bk_disk_read(path, diag);
    if (!data || !bk_text_has_mark(bk_data_span(data)))
        return g_steal_pointer(&data);
    char *text = bk_text_decode(bk_data_span(data), NULL, path, diag);
    return text ? bk_data_take(text, strlen(text)) : NULL;
}

bool bk_mame_read_trace(const GPtrArray *programs, const char *path, uint8_t *uses,
                        BkMameSummary *summary, BkDiag *diag) {
    g_autoptr(BkData) data = open_trace(path, diag);
    if (!data)
        return false;
    g_autoptr(GString) partial = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autofree Tracer *tracer = g_new0(Tracer, 1);
    tracer->programs = programs;
    tracer->uses = uses;
    tracer->summary = summary;
    tracer->partial = partial;
    tracer->scratch = scratch;
    bk_data_stream(data, read_chunk, tracer);
    read_chunk(tracer, bk_span_of_text("\n"));
    summary->lines += tracer->lines;
    if (!tracer->lines)
        return bk_error(diag, bk_at(path),
                        "wanted a trace, with lines such as '0001: ld   sp,$F000', or a comment "
                        "file whose name ends in .cmt; found no such line");
    /* The trace may have been cut off in its last line. */
    if (tracer->known && tracer->strangers <= 1 + tracer->known * MOST_STRANGERS_PERCENT / 100)
        return true;
    return bk_error(diag, bk_at(path),
                    "only %" PRIu64 " of its %" PRIu64 " different instructions are this game's; "
                    "trace the original, or name another processor with --cpu-tag",
                    tracer->known, tracer->known + tracer->strangers);
}

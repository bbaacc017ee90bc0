#include "run/trace.h"

#include "base/number.h"
#include "cpu/cpu.h"
#include "files/disk.h"
#include "machine/registers.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { FLUSH_SIZE = 1 << 16, LOOKAHEAD = 4 };

struct BkTrace {
    char *path, *staged; /* a pipe or device is written directly, and not staged */
    FILE *file;
    int error; /* the first errno */
    GString *text;
    int64_t frame;
};

BkTrace *bk_trace_open(const char *path, BkDiag *diag) {
    bool is_stream =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *target = is_stream ? g_strdup(path) : bk_path_resolve(path);
    g_autofree char *staged = is_stream ? NULL : g_strconcat(target, ".bunkai-staged", NULL);
    g_autofree char *folder = g_path_get_dirname(target);
    FILE *file =
        g_mkdir_with_parents(folder, 0777) ? NULL : g_fopen(staged ? staged : target, "wb");
    if (!file) {
        bk_error(diag, bk_at(path), "cannot write this: %s", g_strerror(errno));
        return NULL;
    }
    BkTrace *trace = g_new(BkTrace, 1);
    *trace = (BkTrace){
        g_steal_pointer(&target), g_steal_pointer(&staged), file, 0, g_string_new(NULL), -1};
    return trace;
}

void bk_trace_free(BkTrace *trace) {
    if (!trace)
        return;
    if (trace->file)
        (void)fclose(trace->file);
    if (trace->staged)
        g_remove(trace->staged);
    g_string_free(trace->text, TRUE);
    g_free(trace->staged);
    g_free(trace->path);
    g_free(trace);
}

static void check(BkTrace *trace, bool worked) {
    if (!worked && !trace->error)
        trace->error = errno;
}

static void flush(BkTrace *trace) {
    check(trace, fwrite(trace->text->str, 1, trace->text->len, trace->file) == trace->text->len);
    g_string_truncate(trace->text, 0);
}

void bk_trace_instruction(BkTrace *trace, const BkMachine *machine) {
    GString *text = trace->text;
    uint16_t pc = machine->cpu->pc;
    if (trace->frame != machine->frame)
        g_string_append_printf(text, "   (frame %" PRId64 ")\n", trace->frame = machine->frame);
    for (const BkRegisterField *field = bk_register_fields;
         field < bk_register_fields + BK_REGISTER_PAIRS; field++) {
        g_string_append_c(g_string_append(text, field->name), '=');
        bk_append_hex(text, bk_register_get(machine->cpu, field), 4);
        g_string_append_c(text, ' ');
    }
    bk_append_hex(text, pc, 4);
    g_string_append(text, ": ");
    uint8_t bytes[LOOKAHEAD];
    for (uint32_t i = 0; i < LOOKAHEAD; i++)
        bytes[i] = bk_z80_core_peek(machine->core, (uint16_t)(pc + i));
    BkInstruction instruction;
    if (bk_cpu_z80.decode((BkSpan){bytes, LOOKAHEAD}, pc, &instruction))
        bk_cpu_z80.format(&instruction, bytes, NULL, text);
    if (g_string_append_c(text, '\n')->len >= FLUSH_SIZE)
        flush(trace);
}

bool bk_trace_finish(BkTrace *trace, BkDiag *diag) {
    flush(trace);
    check(trace, fclose(g_steal_pointer(&trace->file)) == 0);
    check(trace, trace->error || !trace->staged || g_rename(trace->staged, trace->path) == 0);
    return !trace->error ||
           bk_error(diag, bk_at(trace->path), "cannot write this: %s", g_strerror(trace->error));
}

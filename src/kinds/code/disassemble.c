/* `disasm`: the code kind, without a project. */
#include "bunkai/code.h"
#include "files/disk.h"
#include "files/stage.h"
#include "kinds/executable/program.h"
#include "project/starter.h"
#include "project/tree.h"

static BkDisassembly *describe(const BkNode *node, bool with_listing) {
    const BkCode *code = node->model;
    BkRanges *ranges = bk_analysis_ranges(code->analysis, BK_MARK_CODE);
    BkDisassembly *result = g_new(BkDisassembly, 1);
    GString *listing = !with_listing         ? g_string_new(NULL)
                       : bk_program_of(node) ? bk_program_write_listing(node)
                                             : bk_code_write_listing(node);
    result->listing = g_string_free(listing, FALSE);
    result->code_count = ranges->len;
    result->code = (void *)g_array_free(ranges, FALSE);
    return result;
}

static BkDisassembly *describe_first_code(BkGame *game, const BkProfile *profile, bool with_listing,
                                          BkDiag *diag) {
    g_autoptr(BkTree) tree = bk_tree_new(game, profile, NULL, NULL, diag);
    if (!tree || !bk_tree_open_all(tree, diag))
        return NULL;
    g_autoptr(GPtrArray) nodes = bk_tree_list(tree);
    bool has_executable = false;
    for (guint i = 0; i < nodes->len; i++) {
        const BkNode *node = nodes->pdata[i];
        if (bk_code_of(node))
            return describe(node, with_listing);
        has_executable |= (node->kind->flags & BK_KIND_EXECUTABLE) != 0;
    }
    bk_error(diag, bk_at(game->path),
             has_executable ? "there is no code to list"
                            : "the profile describes no code; leave it out, and give --cpu");
    return NULL;
}

BkDisassembly *bk_disassemble(const BkDisassembleOptions *options, BkDiag *diag) {
    BkProgram program = options->program;
    g_autoptr(BkGame) game = bk_game_open(options->file, diag);
    if (!game)
        return NULL;
    if (!program.cpu && !bk_starter_is_executable(game))
        program.cpu = bk_cpu_z80.name;
    g_autoptr(BkProfile) profile = options->profile ? bk_profile_open(options->profile, diag)
                                                    : bk_starter_profile(game, &program, diag);
    BkDisassembly *result =
        profile ? describe_first_code(game, profile, options->output || !options->ranges_only, diag)
                : NULL;
    if (result && options->output) {
        g_autoptr(BkData) text = bk_data_copy(bk_span_of_text(result->listing));
        if (!bk_write_file(options->output, text, (const char *[]){options->file, NULL}, diag))
            g_clear_pointer(&result, bk_disassembly_free);
    }
    return result;
}

void bk_disassembly_free(BkDisassembly *disassembly) {
    if (!disassembly)
        return;
    g_free(disassembly->listing);
    g_free(disassembly->code);
    g_free(disassembly);
}

/* `verify --shift`. */
#include "run/shift.h"

#include "run/compare.h"

enum { DEFAULT_FRAMES = 7200, DEFAULT_PADDING = 0x111 };

static void close_pair(BkShiftedPair *pair) {
    g_clear_pointer(&pair->plain, bk_board_free);
    g_clear_pointer(&pair->shifted, bk_board_free);
    g_clear_pointer(&pair->moved, g_array_unref);
}

static bool pad_program(BkShiftedPair *pair, BkNode *node, uint32_t most, BkProject *padded,
                        BkDiag *diag) {
    BkProject *project = pair->plain->project;
    g_autofree char *text = bk_node_read_text(project, node, ".asm", diag);
    if (!text || !bk_node_import(project, node, diag))
        return false;
    char *name = bk_node_file_name(node, ".asm");
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(BkCodeShift));
    GString *listing =
        bk_code_pad_listing(node, text, bk_project_path(project, name), most, shifts);
    g_hash_table_insert(padded->stand_ins, name, bk_data_take_string(listing));
    for (guint i = 0; i < shifts->len; i++)
        g_array_append_val(pair->moved, ((BkMoved){node, g_array_index(shifts, BkCodeShift, i)}));
    BkNode *twin = bk_tree_open_path(padded->tree, node->path, diag);
    if (twin)
        twin->touched = true;
    return twin != NULL;
}

/* Neither build gets the bytes of a patch, whose places would not move with the code. */
static BkBoard *open_plain(const BkProjectOptions *options, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_open(options, diag);
    if (!project)
        return NULL;
    bool ok = bk_project_find_edits(project, options->language, diag);
    return bk_project_assemble(project, false, diag) && ok
               ? bk_board_of_project(g_steal_pointer(&project), diag)
               : NULL;
}

static BkBoard *open_shifted(BkShiftedPair *pair, const BkShiftOptions *options, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_open(&options->project, diag);
    if (!project || !bk_project_find_edits(project, options->project.language, diag))
        return NULL;
    project->stand_ins = bk_data_table_new();
    project->unaudited = true;
    const GPtrArray *programs = bk_board_programs(pair->plain);
    for (guint i = 0; i < programs->len; i++)
        if (!pad_program(pair, programs->pdata[i],
                         options->padding ? options->padding : DEFAULT_PADDING, project, diag))
            return NULL;
    if (!pair->moved->len) {
        bk_error(diag, bk_at(project->folder),
                 "no code has room to move; note some filler after it as 'padding', and entries "
                 "that need not stay as 'movable'");
        return NULL;
    }
    return bk_project_assemble(project, false, diag)
               ? bk_board_of_project(g_steal_pointer(&project), diag)
               : NULL;
}

static bool seat_player(BkBoard *board, const BkShiftOptions *options, BkDiag *diag) {
    if (options->inputs)
        return bk_board_read_buttons(board, options->inputs, diag);
    bk_controls_play_randomly(board->machine->controls, options->seed);
    return true;
}

static bool open_pair(BkShiftedPair *pair, const BkShiftOptions *options, BkDiag *diag) {
    close_pair(pair);
    pair->moved = g_array_new(FALSE, FALSE, sizeof(BkMoved));
    if (!bk_is_project(options->project.folder))
        return bk_error(diag, bk_at(options->project.folder),
                        "wanted a project; make one with bunkai unpack");
    pair->plain = open_plain(&options->project, diag);
    if (!pair->plain)
        return false;
    g_clear_pointer(&pair->plain->project->lock, bk_lock_free);
    /* Opening the project again repeats its warnings. */
    g_autoptr(BkDiag) repeated = bk_diag_new();
    if (!(pair->shifted = open_shifted(pair, options, repeated)))
        bk_diag_drain(repeated, diag);
    return pair->shifted && seat_player(pair->plain, options, diag) &&
           seat_player(pair->shifted, options, diag);
}

static uint32_t distance_in(const BkShiftedPair *pair, const BkPage *page, uint32_t index) {
    for (guint i = 0; page->region && i < pair->moved->len; i++) {
        const BkMoved *moved = &g_array_index(pair->moved, BkMoved, i);
        if (bk_range_holds(moved->shift.moved, (int64_t)page->offset + index + moved->node->load) &&
            strcmp(page->region, bk_node_host(moved->node)->path) == 0)
            return moved->shift.distance;
    }
    return 0;
}

uint32_t bk_shifted_distance(const BkShiftedPair *pair, uint16_t address) {
    return distance_in(pair, bk_memory_page(pair->plain->machine->memory, address),
                       address % BK_Z80_PAGE_SIZE);
}

static void measure(const BkShiftedPair *pair, BkShiftResult *result) {
    for (guint i = 0; i < pair->moved->len; i++) {
        const BkCodeShift *shift = &g_array_index(pair->moved, BkMoved, i).shift;
        result->moved_bytes += (uint64_t)bk_range_size(shift->moved);
        result->moved_code_bytes += shift->code_bytes;
    }
    const GPtrArray *pages = pair->plain->machine->memory->pages;
    for (guint i = 0; i < pages->len; i++) {
        const BkPage *page = pages->pdata[i];
        for (uint32_t k = 0; k < BK_Z80_PAGE_SIZE; k++)
            result->executed_bytes +=
                (page->uses[k] & BK_USE_EXECUTED) && distance_in(pair, page, k);
    }
}

static bool experiment(BkShiftedPair *pair, const BkShiftOptions *options, BkShiftResult *result,
                       BkDiag *diag) {
    int64_t frames = options->frames ? options->frames : DEFAULT_FRAMES;
    BkDivergence found;
    if (!open_pair(pair, options, diag))
        return false;
    bk_machine_record_uses(pair->plain->machine);
    if (!bk_boards_compare(pair->plain, pair->shifted, frames, &found, diag))
        return false;
    measure(pair, result);
    bool differs = found.kind != BK_DIVERGED_NEVER;
    result->frames = differs ? found.frame : frames;
    /* With no picture to compare, only the path that it takes can tell. */
    if (!differs && pair->plain->machine->video)
        return true;
    if (!open_pair(pair, options, NULL))
        return bk_error(diag, bk_at(options->project.folder), "it was changed during the test");
    int64_t stray = bk_shifted_find_stray(pair, result->frames + differs, result);
    if (differs) {
        result->difference = found.kind == BK_DIVERGED_IN_PICTURE ? "picture" : "outputs";
    } else if (stray >= 0) {
        result->difference = "flow";
        result->frames = stray;
    }
    if (differs && stray < 0)
        result->cause =
            g_strdup("no jump or read went astray, so the game uses an address as a "
                     "value, or reads its own code, as for a checksum or random numbers");
    return true;
}

BkShiftResult *bk_verify_shift(const BkShiftOptions *options, BkDiag *diag) {
    BkShiftResult *result = g_new(BkShiftResult, 1);
    *result = (BkShiftResult){.suspect = -1};
    BkShiftedPair pair = {};
    if (!experiment(&pair, options, result, diag))
        g_clear_pointer(&result, bk_shift_result_free);
    close_pair(&pair);
    return result;
}

void bk_shift_result_free(BkShiftResult *result) {
    if (result)
        g_free(result->cause);
    g_free(result);
}

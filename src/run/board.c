#include "run/board.h"

#include "files/stage.h"
#include "files/text.h"
#include "project/build.h"
#include "project/graphics.h"
#include "project/match.h"
#include "project/patches.h"
#include "project/starter.h"
#include "project/subject.h"

static BkBoard *board_new(void) {
    BkBoard *board = g_new0(BkBoard, 1);
    board->arena = bk_arena_new();
    board->regions = g_ptr_array_new();
    board->inputs = bk_inputs_new();
    board->tilesets = g_ptr_array_new_with_free_func((GDestroyNotify)bk_tileset_free);
    return board;
}

void bk_board_free(BkBoard *board) {
    if (!board)
        return;
    bk_machine_free(board->machine);
    g_ptr_array_unref(board->tilesets);
    if (!board->project)
        bk_tree_free(board->tree);
    bk_project_free(board->project);
    bk_profile_free(board->profile);
    bk_game_free(board->game);
    g_clear_pointer(&board->programs, g_ptr_array_unref);
    g_ptr_array_unref(board->regions);
    g_ptr_array_unref(board->inputs);
    bk_arena_free(board->arena);
    g_free(board);
}

/* A node at the top is only loaded, since opening it would disassemble it. */
static BkNode *find_node(const BkBoard *board, const char *path, BkDiag *diag) {
    for (guint i = 0; i < board->tree->root->children->len; i++)
        if (strcmp(bk_node_child(board->tree->root, i)->path, path) == 0)
            return bk_node_child(board->tree->root, i);
    return bk_tree_open_path(board->tree, path, diag);
}

static BkData *find_region(void *user, const char *path, BkPlace wanted_at, BkDiag *diag) {
    BkBoard *board = user;
    BkNode *node = find_node(board, path, diag);
    if (!node || node->is_part) {
        bk_error(diag, wanted_at, "wanted a region, file or member called '%s', found none", path);
        return NULL;
    }
    if (!bk_node_load(node, diag))
        return NULL;
    if (!g_ptr_array_find(board->regions, node, NULL))
        g_ptr_array_add(board->regions, node);
    return node->built ? node->built : node->data;
}

static bool is_code(const BkNode *node) {
    return node->kind && strcmp(node->kind->name, "code") == 0 && node->model;
}

const GPtrArray *bk_board_programs(BkBoard *board) {
    if (board->programs)
        return board->programs;
    board->programs = g_ptr_array_new();
    for (guint i = 0; i < board->regions->len; i++) {
        BkNode *region = board->regions->pdata[i];
        bk_node_open(region, NULL);
        if (is_code(region))
            g_ptr_array_add(board->programs, region);
        for (guint k = 0; k < region->children->len; k++)
            if (is_code(bk_node_child(region, k)))
                g_ptr_array_add(board->programs, bk_node_child(region, k));
    }
    return board->programs;
}

static const BkNode *first_program(const BkBoard *board, BkDiag *diag) {
    if (!bk_tree_open_all(board->tree, diag))
        return NULL;
    g_autoptr(GPtrArray) nodes = bk_tree_list(board->tree);
    for (guint i = 0; i < nodes->len; i++)
        if (is_code(nodes->pdata[i]))
            return nodes->pdata[i];
    bk_error(diag, bk_at(board->tree->profile->main_name),
             "there is nothing to run: the profile has no 'machine' section and no code");
    return NULL;
}

/* A program with no board of its own is loaded into 64 KB of RAM. */
static bool start_bare_machine(BkBoard *board, const BkRegions *regions, BkDiag *diag) {
    const BkNode *program = first_program(board, diag);
    if (!program)
        return false;
    const BkNode *host = bk_node_host(program);
    g_autoptr(GString) text = g_string_new("{cpu: z80, line_cycles: 200, lines: 250, memory: {");
    g_string_append_printf(text, "ram: {at: 0..0xFFFF}, program: {at: %" PRId64 "..0xFFFF, ",
                           CLAMP(program->load, 0, 0xFFFF));
    g_string_append_printf(text,
                           "offset: %" PRId64 ", writable: true, region: ", MAX(-program->load, 0));
    bk_yaml_quote(text, host->path);
    const BkYaml *spec =
        bk_yaml_parse(board->arena, g_string_append(text, "}}}")->str, host->path, diag);
    if (!spec || !(board->machine = bk_machine_new(spec, regions, diag)))
        return false;
    const BkYaml *entries = bk_yaml_get(program->options, "entries");
    board->machine->cpu->pc = (uint16_t)bk_yaml_int(entries ? bk_yaml_item(entries, 0) : NULL, NULL,
                                                    program->load + program->at.first);
    return true;
}

static bool start_machine(BkBoard *board, BkDiag *diag) {
    const BkYaml *spec = bk_yaml_get(board->tree->profile->root, "machine");
    BkRegions regions = {find_region, board};
    if (!spec)
        return start_bare_machine(board, &regions, diag);
    return (board->machine = bk_machine_new(spec, &regions, diag)) != NULL;
}

BkBoard *bk_board_of_project(BkProject *project, BkDiag *diag) {
    g_autoptr(BkBoard) board = board_new();
    board->project = project;
    board->tree = project->tree;
    bk_inputs_add_project(board->inputs, project);
    return start_machine(board, diag) ? g_steal_pointer(&board) : NULL;
}

static BkBoard *open_project(const BkRunSource *source, BkDiag *diag) {
    BkSubject subject = {source->project, source->profile, source->program};
    subject.project.folder = source->path;
    g_autoptr(BkProject) project = bk_subject_open(&subject, diag);
    if (!project || !bk_project_build(project, &subject.project, diag))
        return NULL;
    return bk_board_of_project(g_steal_pointer(&project), diag);
}

static BkProfile *choose_profile(const BkRunSource *source, BkGame *game, BkDiag *diag) {
    if (source->program.cpu)
        return bk_starter_profile(game, &source->program, diag);
    g_autofree char *profile = bk_match_choose(game, source->profile, diag);
    if (profile)
        return bk_profile_open(profile, diag);
    bk_error(diag, bk_at(source->path),
             "no bundled profile recognises this; name its board with --profile, or give --cpu");
    return NULL;
}

/* A hack is run again and again, so one warning stands for all its changed chips. */
static bool plant_tree(BkBoard *board, const BkWork *work, BkDiag *diag) {
    for (guint i = 0; i < board->game->files->len; i++)
        ((BkGameFile *)board->game->files->pdata[i])->pinned = true;
    board->tree = bk_tree_new(board->game, board->profile, NULL, work, diag);
    if (board->tree && !board->tree->exact && bk_yaml_flag(board->profile->root, "rom_set", false))
        bk_warn(diag, bk_at(board->game->path),
                "some chips are not those that the profile lists; using them all the same");
    return board->tree != NULL;
}

BkBoard *bk_board_open(const BkRunSource *source, BkDiag *diag) {
    if (bk_is_project(source->path))
        return open_project(source, diag);
    g_autoptr(BkBoard) board = board_new();
    if (source->profile && bk_path_exists(source->profile))
        bk_inputs_add(board->inputs, source->profile);
    bool ok = (board->game = bk_game_open(source->path, diag)) &&
              (board->profile = choose_profile(source, board->game, diag)) &&
              plant_tree(board, &source->project.work, diag) &&
              bk_patches_select(board->tree, source->project.patches, diag) &&
              bk_patches_apply(board->tree, source->project.patches, diag) &&
              start_machine(board, diag);
    if (!ok)
        return NULL;
    bk_inputs_add_game(board->inputs, board->game);
    return g_steal_pointer(&board);
}

static const BkTileset *find_tiles(void *user, const char *path, BkPlace wanted_at, BkDiag *diag) {
    BkBoard *board = user;
    BkPeek top = bk_peek_top(board->tree, true), node;
    if (!bk_peek_required(&top, path, "tiles", wanted_at, &node, diag))
        return NULL;
    BkTileset *tiles = bk_tileset_open(&node, diag);
    if (!tiles)
        return NULL;
    g_ptr_array_add(board->tilesets, tiles);
    if (tiles->colouring.invented)
        bk_warn(diag, bk_at(path),
                "its palette or lookup table is missing, so it is drawn in greys");
    return tiles;
}

bool bk_board_load_video(BkBoard *board, BkDiag *diag) {
    if (!board->machine->video)
        return bk_error(diag, bk_at(board->tree->profile->main_name),
                        "there is no picture: the profile has no 'video' under 'machine'");
    return bk_video_load(board->machine->video, &(BkGraphics){find_tiles, board}, diag);
}

bool bk_board_read_buttons(BkBoard *board, const char *path, BkDiag *diag) {
    bk_inputs_add(board->inputs, path);
    g_autofree char *script = bk_text_read(path, NULL, diag);
    return script && bk_controls_read_script(board->machine->controls, script, path, diag);
}

bool bk_board_may_write(const BkBoard *board, const char *path, BkDiag *diag) {
    return bk_check_output(path, bk_inputs_paths(board->inputs), diag);
}

/* The `mame` commands. */
#include "run/mame.h"

#include "project/build.h"
#include "project/inputs.h"
#include "project/region.h"

#define MAIN_CPU "maincpu"

const char *bk_mame_cpu_of(const BkNode *node) {
    while (node && !bk_node_is_region(node))
        node = node->parent;
    return node ? node->name : MAIN_CPU;
}

/* Owned: the `code` nodes of one processor, or with NULL of all. */
static GPtrArray *list_programs(const BkProject *project, const char *cpu, BkDiag *diag) {
    g_autoptr(GPtrArray) nodes = bk_tree_list(project->tree);
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        BkNode *node = nodes->pdata[i];
        if (node->kind == bk_kind_find("code") && (!cpu || strcmp(bk_mame_cpu_of(node), cpu) == 0))
            g_ptr_array_add(programs, node);
    }
    if (programs->len)
        return g_steal_pointer(&programs);
    bk_error(diag, bk_at(project->folder), "the profile describes no code for %s",
             cpu ? cpu : "any processor");
    return NULL;
}

static BkProject *open_project(const BkProjectOptions *options, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_open(options, diag);
    return project && bk_project_harvest(project, diag) && bk_tree_open_all(project->tree, diag)
               ? g_steal_pointer(&project)
               : NULL;
}

/* Owned: all `code` nodes, as the edits place them. */
static GPtrArray *build_programs(BkProject *project, const BkProjectOptions *options,
                                 BkDiag *diag) {
    g_autoptr(GPtrArray) programs = list_programs(project, NULL, diag);
    bool ok = programs && bk_project_build(project, options, diag);
    for (guint i = 0; ok && i < programs->len; i++)
        ok = bk_node_import(project, programs->pdata[i], diag);
    return ok ? g_steal_pointer(&programs) : NULL;
}

bool bk_mame_write_comments(const BkProjectOptions *options, const char *set, const char *output,
                            size_t *count, BkDiag *diag) {
    if (!g_str_has_suffix(output, ".cmt"))
        return bk_error(diag, bk_at(output), "MAME reads comments/SET.cmt; end the name with .cmt");
    g_autoptr(BkProject) project = open_project(options, diag);
    g_autoptr(GPtrArray) programs = project ? build_programs(project, options, diag) : NULL;
    if (!programs || !bk_mame_check_imported(programs, output, diag))
        return false;
    g_autofree char *stem = g_path_get_basename(output);
    *strrchr(stem, '.') = '\0';
    size_t written = 0;
    g_autoptr(BkData) data =
        bk_data_take_string(bk_mame_format_comments(programs, set ? set : stem, &written));
    if (count)
        *count = written;
    g_autoptr(GPtrArray) inputs = bk_inputs_new();
    bk_inputs_add_project(inputs, project);
    return bk_write_file(output, data, bk_inputs_paths(inputs), diag);
}

static void append_probe(GString *out, const BkProbe *probe, BkRange range) {
    g_autofree char *label =
        g_strcanon(g_strdup(probe->addresses), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-", '_');
    static const char *const letters[] = {"r", "w"};
    for (uint32_t bit = 0; bit < G_N_ELEMENTS(letters); bit++) {
        if (!(probe->access >> bit & 1))
            continue;
        g_string_append_printf(out, "wpset 0x%" PRIx64 ",0x%" PRIx64 ",%s", range.first,
                               bk_range_size(range), letters[bit]);
        if (!probe->stops)
            g_string_append_printf(out,
                                   ",1,{logerror \"%s %s pc=%%04X address=%%04X value=%%02X "
                                   "frame=%%d\\n\",curpc,wpaddr,wpdata,frame; g}",
                                   label, letters[bit]);
        g_string_append_c(out, '\n');
    }
    for (int64_t address = range.first; (probe->access & BK_PROBE_EXECUTE) && address <= range.last;
         address++) {
        g_string_append_printf(out, "bpset 0x%" PRIx64, address);
        if (!probe->stops)
            g_string_append_printf(out, ",1,{logerror \"%s x pc=%%04X frame=%%d\\n\",pc,frame; g}",
                                   label);
        g_string_append_c(out, '\n');
    }
}

bool bk_mame_write_script(const BkRunSource *source, const BkProbe *probes, size_t count,
                          const char *output, BkDiag *diag) {
    g_autoptr(BkBoard) board = bk_board_open(source, diag);
    if (!board)
        return false;
    g_autoptr(GString) script = g_string_new(NULL);
    bool ok = bk_board_may_write(board, output, diag);
    for (const BkProbe *probe = probes; probe < probes + count; probe++) {
        BkRange range;
        if (probe->condition)
            ok = bk_error(diag, bk_at(probe->addresses),
                          "MAME's conditions are written differently; add this one to the script");
        else if ((ok &=
                  bk_board_range(board, probe->addresses, bk_at(probe->addresses), &range, diag)))
            append_probe(script, probe, range);
    }
    g_autoptr(BkData) data = bk_data_copy(bk_span_of_text(g_string_append(script, "go\n")->str));
    return ok && bk_write_file(output, data, NULL, diag);
}

static bool is_comment_file(const char *path) {
    size_t length = strlen(path);
    return length >= strlen(".cmt") &&
           g_ascii_strcasecmp(path + length - strlen(".cmt"), ".cmt") == 0;
}

static bool import_files(const BkMameImport *options, BkMameSummary *summary, BkDiag *diag) {
    g_autoptr(BkProject) project = open_project(&options->project, diag);
    g_autoptr(GPtrArray) traced =
        project ? list_programs(project, options->cpu ? options->cpu : MAIN_CPU, diag) : NULL;
    if (!traced)
        return false;
    g_autoptr(GPtrArray) built = NULL;
    g_autofree uint8_t *uses = g_malloc0_n(traced->len, BK_Z80_SPACE);
    bool ok = true;
    for (const char *const *path = options->files; *path; path++) {
        if (!is_comment_file(*path))
            ok &= bk_mame_read_trace(traced, *path, uses, summary, diag);
        else if (built || (built = build_programs(project, &options->project, diag)))
            ok &= bk_mame_read_comments(project, built, *path, summary, diag);
        else
            return false;
    }
    g_autoptr(BkStage) stage = bk_stage_new(project->folder);
    return ok && bk_project_stage_notes(project, stage, diag) && bk_stage_commit(stage, diag) &&
           (!summary->instructions || bk_evidence_save(project, traced, uses, diag));
}

bool bk_mame_import(const BkMameImport *options, BkMameSummary *summary, BkDiag *diag) {
    const BkProjectOptions *project = &options->project;
    *summary = (BkMameSummary){};
    return import_files(options, summary, diag) &&
           bk_unpack(&(BkUnpackOptions){project->game, project->folder, .work = project->work},
                     NULL, diag);
}

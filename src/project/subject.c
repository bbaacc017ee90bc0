#include "project/subject.h"

#include "cpu/cpu.h"
#include "project/match.h"
#include "project/starter.h"

static BkProject *open_game(const BkSubject *subject, BkDiag *diag) {
    g_autoptr(BkProject) project = g_new0(BkProject, 1);
    g_mutex_init(&project->paths_lock);
    project->paths = g_string_chunk_new(1);
    project->game = bk_game_open(subject->project.folder, diag);
    if (!project->game)
        return NULL;
    BkProgram program = subject->program;
    if (!program.cpu && project->game->files->len == 1 && !bk_starter_is_executable(project->game))
        program.cpu = bk_cpu_z80.name;
    g_autofree char *profile = subject->program.cpu
                                   ? g_strdup(subject->profile)
                                   : bk_match_choose(project->game, subject->profile, diag);
    project->profile = profile ? bk_profile_open(profile, diag)
                               : bk_starter_profile(project->game, &program, diag);
    if (project->profile)
        project->tree =
            bk_tree_new(project->game, project->profile, NULL, &subject->project.work, diag);
    return project->tree ? g_steal_pointer(&project) : NULL;
}

BkProject *bk_subject_open(const BkSubject *subject, BkDiag *diag) {
    if (!bk_is_project(subject->project.folder))
        return open_game(subject, diag);
    if (!subject->profile && !subject->program.cpu)
        return bk_project_open(&subject->project, diag);
    bk_error(diag, bk_at(subject->project.folder),
             "a project has its own profile; leave out --profile and --cpu");
    return NULL;
}

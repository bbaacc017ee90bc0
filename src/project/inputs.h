/* What no command's output may replace: the original, and a project's own files. */
#pragma once

#include "project/project.h"

/* Owned: a list of owned paths, always ended by NULL. */
GPtrArray *bk_inputs_new(void);
void bk_inputs_add(GPtrArray *inputs, const char *path);
/* With the set that it borrows chips from. */
void bk_inputs_add_game(GPtrArray *inputs, const BkGame *game);
/* With its game. Other files may be written into the project's folder. */
void bk_inputs_add_project(GPtrArray *inputs, BkProject *project);

/* As files/stage.h takes them. */
static inline const char *const *bk_inputs_paths(const GPtrArray *inputs) {
    return (const char *const *)inputs->pdata;
}

/* Refuses a folder for output that holds the project or its game, or lies in either. */
bool bk_project_check_apart(const BkProject *project, const char *output, BkDiag *diag);

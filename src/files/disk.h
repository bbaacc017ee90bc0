/* Reading files, and questions about paths. Writing goes through files/stage.h. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

/* Large files are mapped, small ones read. */
BkData *bk_disk_read(const char *path, BkDiag *diag);

/* True for anything at all, a dangling link included. */
bool bk_path_exists(const char *path);
/* Owned and absolute, with links resolved as far as the path exists. */
char *bk_path_resolve(const char *path);
/* Whether `path` is `folder` or lies beneath it, once both are resolved. */
bool bk_path_within(const char *path, const char *folder);
bool bk_paths_overlap(const char *a, const char *b);
/* Owned: the way from `folder` to `path`, with forward slashes. */
char *bk_path_relative(const char *path, const char *folder);

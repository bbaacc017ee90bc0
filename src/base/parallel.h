/* Parallel-for, with messages and results that do not depend on the number of threads. */
#pragma once

#include "base/diag.h"

typedef bool (*BkTask)(void *user, size_t index, BkDiag *diag);

/* `work` may be NULL, for all cores and no progress. */
uint32_t bk_work_jobs(const BkWork *work);
void bk_work_report(const BkWork *work, const char *stage, uint64_t done, uint64_t total);

/* Runs every task, even after one fails, and adds their messages to `diag` in index order.
 * A `stage` that is not NULL is reported as progress. */
bool bk_parallel_for(const BkWork *work, const char *stage, size_t count, BkTask task, void *user,
                     BkDiag *diag);

/* A line for each instruction, streamed to a file. */
#pragma once

#include "machine/machine.h"

typedef struct BkTrace BkTrace;

BkTrace *bk_trace_open(const char *path, BkDiag *diag);
/* Unless the trace was finished, no file is left and an older one stays. */
void bk_trace_free(BkTrace *trace);
/* The one that is about to run. */
void bk_trace_instruction(BkTrace *trace, const BkMachine *machine);
bool bk_trace_finish(BkTrace *trace, BkDiag *diag);

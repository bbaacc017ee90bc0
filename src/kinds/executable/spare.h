#pragma once

#include "kinds/executable/program.h"

/* Owned: the addresses of the executable's free space. */
BkRanges *bk_program_spare_addresses(const BkNode *node);
/* Fails if the program is known to use any of them. */
bool bk_program_check_spare(const BkNode *node, const BkRanges *spare, BkDiag *diag);

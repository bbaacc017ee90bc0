/* The `describe` operations that have a file of their own, beside their kind. */
#pragma once

#include "project/describe.h"

bool bk_archive_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_code_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_map_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_metatiles_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_records_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_script_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_soundtrack_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_text_describe(const BkNode *node, BkDescription *out, BkDiag *diag);
bool bk_track_describe(const BkNode *node, BkDescription *out, BkDiag *diag);

/* The raw kind's operations, for a kind that only adds a view. The model is a BkData. */
#pragma once

#include "project/kind.h"

void *bk_raw_decode(BkNode *node, BkDiag *diag);
void bk_raw_free(void *model);
bool bk_raw_export(const BkNode *node, BkExport *out, BkDiag *diag);
void *bk_raw_import(const BkNode *node, BkImport *in, BkDiag *diag);
bool bk_raw_equal(const void *a, const void *b);
bool bk_raw_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
bool bk_raw_describe(const BkNode *node, BkDescription *out, BkDiag *diag);

/* A formula of a profile or target, worked out once and without a machine. */
#pragma once

#include "files/yaml.h"

/* `names` ends with NULL; if it is NULL, every name is 0. */
bool bk_evaluate_with(const BkYaml *formula, const char *const *names, const int64_t *values,
                      int64_t *result, BkDiag *diag);

/* The files of one conversion: tables as binary, C or assembly, and previews. */
#pragma once

#include "base/data.h"
#include "bunkai/convert.h"
#include "gfx/target.h"

typedef struct BkOutputs BkOutputs;

/* Borrows `to` and `target`. `name` is used if `to` has none. */
BkOutputs *bk_outputs_new(const BkDestination *to, const BkTarget *target, const char *name);
void bk_outputs_free(BkOutputs *outputs);

/* Takes `bytes`, which are words of that size and order. */
void bk_outputs_add_table(BkOutputs *outputs, const char *part, GByteArray *bytes, uint32_t size,
                          BkEndian endian);
/* Takes `data`. */
void bk_outputs_add_file(BkOutputs *outputs, const char *suffix, BkData *data);
/* All or none. `inputs` is ended by NULL. */
bool bk_outputs_write(BkOutputs *outputs, const char *const *inputs, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkOutputs, bk_outputs_free)

/* What the gfx commands write: pictures, and tables as binary, C or assembly. */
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

/* Writes a PNG, indexed if it can be. */
bool bk_gfx_save(const char *path, BkPicture *picture, const char *const *inputs, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkOutputs, bk_outputs_free)

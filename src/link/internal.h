/* Shared by the linker's own files. */
#pragma once

#include "link/link.h"

typedef struct BkOrigin {
    BkRange range; /* original offsets */
    const BkFragment *fragment;
    int64_t at;
} BkOrigin;

bool bk_space_place(BkSpace *space, BkDiag *diag);
/* Makes bk_space_where and `shifted` ready. */
void bk_space_index_origins(BkSpace *space);
bool bk_space_apply_fixups(BkSpace *space, BkDiag *diag);
bool bk_space_apply_references(BkSpace *space, BkDiag *diag);
void bk_space_apply_checksums(BkSpace *space);

static inline BkRange bk_fragment_range(const BkFragment *fragment) {
    return bk_range_sized(fragment->offset, fragment->bytes->len);
}

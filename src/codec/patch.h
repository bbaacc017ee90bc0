/* Patches in memory. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

typedef enum BkPatchFormat { BK_PATCH_BPS, BK_PATCH_IPS } BkPatchFormat;

/* The largest file that a patch may produce. */
constexpr uint64_t BK_PATCH_MAX_TARGET = UINT64_C(1) << 31;

bool bk_patch_format_for(const char *path, BkPatchFormat *format, BkDiag *diag);
/* The result has been applied and compared. `name` is for messages. */
BkData *bk_patch_encode(BkPatchFormat format, BkData *old, BkData *changed, const char *name,
                        BkDiag *diag);
BkData *bk_patch_decode(BkData *patch, BkData *old, const char *name, BkDiag *diag);

BkData *bk_ips_encode(BkData *old, BkData *changed, const char *name, BkDiag *diag);
BkData *bk_ips_decode(BkSpan patch, BkData *old, const char *name, BkDiag *diag);
BkData *bk_bps_encode(BkData *old, BkData *changed);
BkData *bk_bps_decode(BkSpan patch, BkData *old, const char *name, BkDiag *diag);

typedef enum BkBpsAction {
    BK_BPS_SOURCE_READ,
    BK_BPS_TARGET_READ,
    BK_BPS_SOURCE_COPY,
    BK_BPS_TARGET_COPY
} BkBpsAction;

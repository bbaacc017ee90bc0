/* The output folder. It lists the files that it was given, so that the next report replaces or
 * removes those and no others. */
#pragma once

#include "base/data.h"
#include "base/diag.h"
#include "bunkai/report.h"

typedef struct BkSite BkSite;

BkSite *bk_site_new(const char *folder, bool force);
/* Removes whatever was not committed. */
void bk_site_free(BkSite *site);

/* Takes `data`. Safe to call from several threads. */
bool bk_site_put(BkSite *site, const char *name, BkData *data, BkDiag *diag);
bool bk_site_commit(BkSite *site, BkReportSummary *summary, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSite, bk_site_free)

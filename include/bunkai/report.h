/* A project as a static site, which works from a disk or a web server and needs no network. */
#ifndef BUNKAI_REPORT_H
#define BUNKAI_REPORT_H

#include "bunkai/project.h"

typedef struct BkReportOptions {
    BkProjectOptions project;
    const char *output;  /* a folder; the start page is index.html in it */
    const char *against; /* another revision to show the differences from; may be NULL */
    bool force;          /* also replace files in `output` that no report wrote */
} BkReportOptions;

typedef struct BkReportSummary {
    size_t pages, files;
    uint64_t bytes;
} BkReportSummary;

/* Changes nothing in the project. `summary` may be NULL. */
BK_API bool bk_report(const BkReportOptions *options, BkReportSummary *summary, BkDiag *diag);

#endif

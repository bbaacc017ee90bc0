/* What the files of the report share. It knows nodes, listings and references, and no kind. */
#pragma once

#include "base/number.h"
#include "bunkai/revisions.h"
#include "files/po.h"
#include "project/describe.h"
#include "project/project.h"
#include "report/html.h"
#include "report/references.h"
#include "report/site.h"

#include <jansson.h>

#define BK_PAGES_FOLDER "pages/"

/* What remains of a page once it is written. Strings are owned. */
typedef struct BkReportPage {
    const BkNode *node; /* NULL for a page about the whole game */
    char *stem;         /* of its files; lower-case ASCII without a dot */
    size_t index;
    char *thumbnail; /* its first picture, or NULL */
    char *entries;   /* JSON for the search, or NULL */
    uint64_t labels, commented_labels;
} BkReportPage;

typedef struct BkReport {
    const BkReportOptions *options;
    BkProject *project;
    BkXref *xref;
    BkReferences *references;
    BkDiffResult *differences; /* NULL without another revision */
    BkSite *site;
    char *title;
    GPtrArray *pages;    /* BkReportPage: one for each node, parents first */
    GHashTable *page_of; /* BkNode -> BkReportPage */
    GHashTable *by_path; /* the same, by the node's path */
    GPtrArray *kinds;    /* BkKind: those that have a colour, in its order */
} BkReport;

/* The node's page, or that of the node that has taken it. */
const BkReportPage *bk_report_page(const BkReport *report, const BkNode *node);
/* The class that gives the colour of a kind. */
BkWords bk_report_colour(const BkReport *report, const BkKind *kind);

/* A label for the index of a listing. */
typedef struct BkLandmark {
    const char *name, *comment;
    int64_t address;
} BkLandmark;

/* A page being written. */
typedef struct BkPageWriter {
    BkDescription description; /* first, since its operations cast it */
    const BkReport *report;
    BkReportPage *page;
    GString *facts, *body;
    json_t *entries;
    BkDiag *diag;

    BkChunks table; /* open if `columns` is not 0 */
    GString *table_head;
    size_t columns, cells, rows;
    GHashTable *strings; /* id -> BkShownString */
    GArray *landmarks;   /* BkLandmark; NULL without a listing */
    BkArena *arena;      /* holds the text of those two */
    uint32_t media;
    bool links_children;
} BkPageWriter;

void bk_writer_begin(BkPageWriter *writer, const BkReport *report, BkReportPage *page,
                     BkDiag *diag);
/* Ends any table, and starts a new part of the body. `title` may be NULL. */
void bk_writer_section(BkPageWriter *writer, const char *title);
/* Offers text to the search. `type` is one word; `place` follows the page's stem in a link. */
void bk_writer_index(BkPageWriter *writer, const char *type, const char *text, const char *place);
/* A link from one file of BK_PAGES_FOLDER to another. `address` may be -1. */
void bk_writer_link(const BkReport *report, GString *out, const BkShownCell *link);
/* Starts a cell whose markup the caller writes to `body`, and a row if one is due. */
void bk_writer_raw_cell(BkPageWriter *writer);
void bk_writer_end(BkPageWriter *writer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BkPageWriter, bk_writer_end)

/* What stands around a body. All but `file` and `heading` may be NULL. */
typedef struct BkFrame {
    const char *file; /* relative to the site */
    const char *heading;
    const GString *trail, *badges, *tabs;
} BkFrame;

bool bk_writer_save(BkPageWriter *writer, const BkFrame *frame);

/* Operations of a BkDescription that have files of their own. */
void bk_report_picture(BkDescription *out, const BkShownPicture *shown);
void bk_report_sound(BkDescription *out, const BkShownSound *sound);
void bk_report_listing(BkDescription *out, const char *text);

/* Who refers to the addresses in `range`, by kind of access. */
void bk_report_referrers(const BkPageWriter *writer, BkRange range, GString *out);
/* The table of a node's strings. `ending` follows the stem in the name of their page. */
void bk_report_strings(BkPageWriter *writer, const BkPo *strings, const char *ending);
/* A node's bytes by kind, as a bar. `folder` leads to BK_PAGES_FOLDER. */
void bk_report_map(const BkReport *report, const BkNode *node, const char *folder, GString *out);

bool bk_report_write_node(const BkReport *report, BkReportPage *page, BkDiag *diag);
bool bk_report_write_unused(const BkReport *report, BkDiag *diag);
/* Owned. It opens the project itself, so that must not be open yet. */
BkDiffResult *bk_report_compare(const BkReportOptions *options, BkDiag *diag);
bool bk_report_write_changes(const BkReport *report, BkDiag *diag);
/* These two need the pages of the nodes to be written. */
bool bk_report_write_overview(const BkReport *report, BkDiag *diag);
bool bk_report_write_assets(const BkReport *report, BkDiag *diag);

/* Cross-references: one index of links for code, scripts and text, and the questions put to it. */
#pragma once

#include "bunkai/xref.h"
#include "kinds/executable/program.h"
#include "kinds/script/script.h"
#include "kinds/text/text.h"
#include "project/project.h"

/* In falling order of certainty. */
typedef enum BkWay {
    BK_WAY_DIRECT,
    BK_WAY_TABLE,
    BK_WAY_REGISTER,
    BK_WAY_INDEXED,  /* the target is where an array starts */
    BK_WAY_POSSIBLE, /* a number that may be no address */
} BkWay;

enum { BK_WIDEST_ACCESS = 16 };

typedef struct BkLink {
    uint32_t from, target, size;
    BkAccess access;
    BkWay way;
} BkLink;

typedef enum BkSeen { BK_SEEN_RUN, BK_SEEN_READ, BK_SEEN_WRITTEN, BK_SEEN_COUNT } BkSeen;

/* A node that refers to things. Just one of its models is set. */
typedef struct BkReferrer {
    const BkNode *node;
    const BkCode *code;
    const BkScript *script;
    const BkText *text;
    GArray *links;     /* BkLink, by `from` */
    GArray *backlinks; /* the same, by `target` */
    BkRanges *seen[BK_SEEN_COUNT];
} BkReferrer;

typedef struct BkLinks {
    const BkLink *first, *end;
} BkLinks;

struct BkXref {
    BkProject *project;
    GPtrArray *nodes;     /* those that were asked about */
    GPtrArray *referrers; /* BkReferrer */
    BkArena *arena;
    GArray *targets, *references, *observed, *unused, *unresolved; /* BkXrefLine */
    BkXrefAnswer answer;
    GString *graph;
    struct BkMentions *mentions; /* while unused things are sought */
};

extern const char *const bk_seen_facts[BK_SEEN_COUNT];

/* NULL for a node of a kind that refers to nothing. */
BkReferrer *bk_referrer_new(const BkNode *node);
void bk_referrer_free(void *item);
BkLinks bk_links_from(const BkReferrer *referrer, uint32_t address);
BkLinks bk_links_to(const BkReferrer *referrer, BkRange range);
/* Whether an address of `owner` means the same thing in `other`. */
bool bk_referrers_share(const BkReferrer *owner, const BkReferrer *other, int64_t address);
/* The label at just that address, or NULL. */
const char *bk_referrer_label(const BkReferrer *referrer, uint32_t address);
/* The same, or failing that the nearest one before it. Sets how far `back` it is. */
const char *bk_referrer_label_near(const BkReferrer *referrer, uint32_t address, uint32_t *back);

/* Takes `project`, which may be NULL after a fault, and opens all its nodes. */
BkXref *bk_xref_new(BkProject *project, const BkXrefOptions *options, BkDiag *diag);
void bk_xref_begin(BkXref *xref);
/* Adds what could not be resolved in `referrer`. */
void bk_xref_add_unresolved(BkXref *xref, const BkReferrer *referrer);
const BkXrefAnswer *bk_xref_end(BkXref *xref);
/* With the node and name filled in, and for code the instruction as its text. */
BkXrefLine bk_xref_line(BkXref *xref, const BkReferrer *referrer, BkRange range, const char *what);

/* The addresses by which the text at `found`, among the bytes of code, may be referred to. */
BkRange bk_xref_string_around(const BkReferrer *referrer, BkRange found);
/* The same for a string of a text node. */
BkRange bk_xref_string_range(const BkReferrer *referrer, const BkString *string);

/* The instruction that runs on into `address`, or -1. */
int64_t bk_xref_falls_from(const BkAnalysis *analysis, uint32_t address);
/* By address, for bk_by_address_free: whether the instruction that starts there can be reached. */
bool *bk_xref_reach(const BkReferrer *referrer);
/* Whether what `read` fetches affects nothing but the same variable. */
bool bk_xref_only_updates(const BkReferrer *referrer, const BkLink *read);
void bk_xref_add_unused_variables(BkXref *xref, const BkReferrer *referrer, const bool *reached);
void bk_xref_add_unused_tiles(BkXref *xref);

static inline const BkReferrer *bk_xref_referrer(const BkXref *xref, guint index) {
    return xref->referrers->pdata[index];
}

static inline BkRange bk_one_address(int64_t address) {
    return (BkRange){address, address};
}

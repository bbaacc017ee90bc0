/* The one linker. A link joins one or more spaces (a file, a region, a member). Each space starts
 * as its original bytes; fragments replace some of them. Everything is pinned unless it says
 * that it may move. "Original offset" always means a position before this link.
 *
 * Order of work: place fragments, apply fixups, re-point references, store checksums. */
#pragma once

#include "base/data.h"
#include "base/ranges.h"
#include "codec/pointer.h"
#include "link/image.h"
#include "link/symbols.h"

typedef struct BkLink BkLink;

/* How a value is stored, and what to say when it does not fit. */
typedef struct BkField {
    uint32_t size;
    BkEndian endian;
    BkRange limits;
    const char *what;   /* "an 8-bit value" */
    const char *advice; /* may be NULL */
} BkField;

/* Bytes of a fragment that come from an expression. */
typedef struct BkFixup {
    int64_t at; /* in the fragment */
    const BkExpr *value;
    BkSymbols *symbols;
    const BkField *field;           /* either a plain value, */
    const BkPointerFormat *pointer; /* or a position, stored as a pointer */
    int64_t minus;                  /* taken from a plain value, for relative jumps */
    BkPlace place;
} BkFixup;

typedef struct BkFragment {
    BkPlace place;
    const char *what; /* for messages: "this code" */
    GByteArray *bytes;
    GArray *fixups; /* BkFixup */
    int64_t offset; /* where it goes; the linker changes it if `movable` */
    /* If set, a pinned fragment must lie in these ranges or in free space. */
    const BkRanges *room;

    /* Set only if every reference to the fragment is known to the link. */
    bool movable;
    int64_t home_size;              /* original bytes at `offset` that it gives up */
    BkRange window;                 /* where it may start */
    int64_t align;                  /* it moves by multiples of this */
    int64_t bank_size, bank_origin; /* it may not cross from one bank into the next */
} BkFragment;

/* A pointer that is rewritten when its target, or the pointer itself, moves. It is left alone if
 * a fragment deleted it, changed its bytes or covered it with a symbolic fixup. */
typedef struct BkReference {
    BkPointerFormat format;
    BkPointerSite site; /* original offsets */
    int64_t target;     /* an original offset in `target_space` */
    BkSpace *target_space;
    bool always; /* store it in any case: this is a new target */
} BkReference;

typedef struct BkChecksum {
    BkRange covers; /* the checksum's own bytes read as zero */
    int64_t at;
    uint32_t size;
    BkEndian endian;
    uint64_t (*compute)(const void *user, BkSpan bytes);
    const void *user;
    bool always; /* else only if what it covers has changed */
} BkChecksum;

struct BkSpace {
    BkLink *link;
    const char *name;
    BkData *original;
    int64_t size;            /* may be set before linking; grows to hold every fragment */
    int64_t max_size;        /* the original size, unless set */
    const char *size_advice; /* what to do when `max_size` is passed, or NULL */
    BkRanges *free;
    GPtrArray *fragments;
    GArray *origins, *references, *checksums;
    BkRanges *vacated;    /* original offsets that only `origins` account for */
    GHashTable *landings; /* original offset -> BkOrigin; see bk_space_land */

    BkImage *image;       /* set by bk_link_run, as are the rest */
    GHashTable *symbolic; /* offsets of fixups that depend on labels */
    BkRanges *shifted;    /* original offsets that pinned fragments moved or dropped */
    BkData *built;
};

BkLink *bk_link_new(void);
void bk_link_free(BkLink *link);
/* Lives as long as the link. */
BkArena *bk_link_arena(BkLink *link);
/* Borrows `name`. */
BkSpace *bk_link_add_space(BkLink *link, const char *name, BkData *original);
bool bk_link_run(BkLink *link, BkDiag *diag);

/* Owned by the space. Starts empty and pinned. */
BkFragment *bk_space_add_fragment(BkSpace *space, int64_t offset, BkPlace place, const char *what);
/* Adds pinned fragments for just those bytes that differ from the original. */
void bk_space_put(BkSpace *space, int64_t offset, BkSpan bytes, BkPlace place);
/* Says that the original bytes in `range` are gone, but for those that bk_space_carry names. */
void bk_space_vacate(BkSpace *space, BkRange range);
/* Says that the original bytes in `range` now lie at `at` in `fragment`. */
void bk_space_carry(BkSpace *space, BkRange range, const BkFragment *fragment, int64_t at);
/* Says that what pointed at an original byte now points at `at` in `fragment`, before that byte. */
void bk_space_land(BkSpace *space, int64_t original, const BkFragment *fragment, int64_t at);
void bk_space_add_reference(BkSpace *space, BkReference reference);
void bk_space_add_checksum(BkSpace *space, BkChecksum checksum);

/* After placing: where an original byte now lies. False if it is gone. */
bool bk_space_where(const BkSpace *space, int64_t original, int64_t *now);
/* The same for the target of a pointer, which takes in what was inserted beneath its label. */
bool bk_space_where_target(const BkSpace *space, int64_t original, int64_t *now);
bool bk_space_where_site(const BkSpace *space, uint32_t size, BkPointerSite original,
                         BkPointerSite *now);
/* After linking: whether a stored value is still there, unchanged and not under a symbolic fixup.
 */
bool bk_space_left_alone(const BkSpace *space, uint32_t size, BkPointerSite original);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkLink, bk_link_free)

/* The `code` kind's own declarations. */
#pragma once

#include "analysis/analysis.h"
#include "cpu/assembly.h"
#include "kinds/code/structures.h"
#include "kinds/listing/listing.h"

#define BK_CODE_SUFFIX ".asm"

typedef enum BkItemType {
    BK_ITEM_INSTRUCTION,
    BK_ITEM_BYTES,
    BK_ITEM_TEXT,
    BK_ITEM_WORDS,
    BK_ITEM_POINTER,
    BK_ITEM_BYTE_OF_ADDRESS,
    BK_ITEM_FILL,    /* a run of one value, which moves like any data */
    BK_ITEM_PADDING, /* one that shrinks and grows, so that what follows stays in place */
} BkItemType;

/* One line of the listing. */
typedef struct BkItem {
    uint32_t address, size;
    BkItemType type;
} BkItem;

typedef struct BkDialect BkDialect;

/* A model is either decoded or imported. An executable's model starts with one. */
typedef struct BkCode {
    BkArena *arena;
    const BkDialect *dialect;
    BkAnalysis *analysis;
    GHashTable *annotations; /* address -> BkAnnotation */
    BkStructures *structures;
    GArray *items;           /* BkItem, in address order */
    uint32_t *item_at;       /* by address: the start of the item that holds it */
    const char **names;      /* by address: full names */
    BkRanges *nameable;      /* no address outside it has one */
    GHashTable *known_names; /* address -> the name that the file itself gives; may be NULL */

    GHashTable *typed_names; /* name -> address, from a listing that is not assembled */
    BkAssembly *assembly;
    /* Original address -> BkSymbol, of the moved labels that other parts point at; or NULL. */
    GHashTable *moved_labels;
    BkData *trial;  /* the host's bytes if nothing else changes */
    bool unchanged; /* and those are the original ones */
} BkCode;

extern const BkKind bk_kind_code;
extern const BkFact bk_code_facts[];

extern const BkDialect bk_z80_dialect;

/* The decoded code of a `code` node or an executable; else NULL. */
const BkCode *bk_code_of(const BkNode *node);
/* Takes `analysis`, and makes room for what follows from it. */
void bk_code_begin(BkCode *code, BkAnalysis *analysis);
void bk_code_measure(const BkNode *node, BkProgress *progress);
bool bk_code_apply_notes(const BkNode *node, BkAnalysis *analysis, BkDiag *diag);
/* Those notes, and what the profile and the neighbouring parts say. */
bool bk_code_apply_hints(const BkNode *node, BkAnalysis *analysis, BkDiag *diag);
/* The node of the same host that an address certainly lies in, and the offset there; or NULL. */
const BkNode *bk_code_locate(const BkNode *node, int64_t address, int64_t *offset);
void bk_code_lay_out(const BkNode *node, BkCode *code);
bool bk_code_name_addresses(const BkNode *node, BkCode *code, BkDiag *diag);
GString *bk_code_write_listing(const BkNode *node);
/* Appends the statement of the line that starts at `address`. */
void bk_code_write_line(const BkCode *code, uint32_t address, GString *out);
void bk_code_sketch(const BkNode *node, BkSketch *out);

void *bk_code_import(const BkNode *node, BkImport *in, BkDiag *diag);
bool bk_code_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
bool bk_code_recheck(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
bool bk_code_audit(const BkNode *node, BkEncoder *encoder, BkDiag *diag);
/* Tells the space which original bytes each statement carries. `fragments` are the sections'.
 * False if it is unclear whether pointers should follow a label. */
bool bk_code_trace_origins(const BkNode *node, BkSpace *space, BkFragment *const *fragments,
                           BkDiag *diag);
void bk_code_free(void *model);

static inline const BkAnnotation *bk_code_annotation(const BkCode *code, uint32_t address) {
    return g_hash_table_lookup(code->annotations, GUINT_TO_POINTER(address));
}

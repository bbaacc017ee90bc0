/* The `script` kind's own declarations. */
#pragma once

#include "kinds/listing/listing.h"
#include "kinds/script/strings.h"

#define BK_SCRIPT_SUFFIX ".script"

typedef struct BkScriptInstruction {
    uint32_t offset, size;
    const BkOpcode *opcode; /* NULL for bytes that were not understood */
    guint first_text;       /* its strings start here in `texts` */
    int32_t depth;          /* as stored, if it has one */
    bool states_depth;      /* the assembler would not work that out */
    uint8_t indent;
} BkScriptInstruction;

typedef struct BkScriptText {
    uint32_t instruction; /* its offset */
    BkRange bytes;
    const BkOperandType *type;
    const char *text;
    const char *id; /* NULL unless it is offered for translation */
} BkScriptText;

typedef struct BkScriptUse {
    uint32_t instruction;
    int64_t target; /* an offset or a variable; -1 for an entry that is not in the table */
    BkAccess access;
    int64_t entry; /* the number that it goes by, or -1 */
} BkScriptUse;

typedef struct BkScriptEntry {
    uint64_t stored;
    int64_t target;   /* -1 if it leads outside the code */
    size_t extras_at; /* in the table's bytes */
} BkScriptEntry;

/* A model is either decoded or imported. */
typedef struct BkScript {
    BkArena *arena;
    BkBytecode *bytecode;
    BkCharset *charset;
    BkNode *table_node; /* NULL if the table is in the script itself */
    BkSpan bytes, table_bytes;
    uint32_t code_start;
    GArray *entries, *instructions, *texts, *uses;
    GHashTable *entry_at;    /* offset -> 1 + the lowest entry that leads there */
    GHashTable *annotations; /* address -> BkAnnotation */
    GHashTable *names;       /* offset or variable -> name */

    char *listing;
    const char *listing_name, *folder;
    BkData *built, *built_table;
    GArray *layout; /* BkScriptInstruction: what `built` must decode to */
    bool unchanged;
} BkScript;

extern const BkKind bk_kind_script;

static inline BkScriptInstruction *bk_script_instruction(const BkScript *script, size_t index) {
    return &g_array_index(script->instructions, BkScriptInstruction, index);
}

static inline BkScriptText *bk_script_text(const BkScript *script, size_t index) {
    return &g_array_index(script->texts, BkScriptText, index);
}

static inline BkScriptEntry *bk_script_entry(const BkScript *script, size_t index) {
    return &g_array_index(script->entries, BkScriptEntry, index);
}

/* Reads the table and sweeps the code. `bytecode`, `charset` and the two spans must be set. */
bool bk_script_sweep(BkScript *script, const char *name, BkDiag *diag);
/* Frees what a sweep made. */
void bk_script_forget(BkScript *script);
/* The instruction that holds an offset, or NULL. */
const BkScriptInstruction *bk_script_find(const BkScript *script, int64_t offset);
bool bk_script_name_things(BkScript *script, BkDiag *diag);

/* Reads one instruction. With `out` it is printed; without, its uses and strings are collected. */
typedef struct BkScriptWalk {
    BkScript *script;
    GString *out;
    BkScriptString string;
    BkScriptInstruction instruction;
    BkReader reader;
    int64_t head[BK_MAX_HEAD];
} BkScriptWalk;

/* On false, `instruction.size` is its length if that is known, and otherwise 0. */
bool bk_script_walk(BkScriptWalk *walk, uint32_t offset);
void bk_script_print_integer(const BkScript *script, const BkOperandType *type, uint64_t stored,
                             GString *out);
void bk_script_print_target(const BkScript *script, int64_t target, GString *out);

GString *bk_script_write_listing(const BkNode *node);
/* The same, with or without the remarks that say what jumps to a line. */
GString *bk_script_write_lines(const BkNode *node, bool with_sources);
void bk_script_sketch(const BkNode *node, BkSketch *out);
void bk_script_offer_strings(const BkNode *node, BkStrings *out);
/* Sets `built`, `built_table` and `layout` of an imported model. */
bool bk_script_assemble(const BkNode *node, BkScript *edited, bool forced, BkDiag *diag);

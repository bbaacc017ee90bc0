/* A bytecode as one more instruction set of the assembler. */
#pragma once

#include "cpu/assembly.h"
#include "kinds/script/blocks.h"
#include "kinds/script/script.h"

/* A value that is stored once every label and entry is known. */
typedef struct BkLateValue {
    uint32_t at; /* from the start of the code */
    const BkOperandType *type;
    const BkExpr *value;
    BkPlace place;
} BkLateValue;

typedef struct BkNewEntry {
    bool defined, raw;
    const BkExpr *target; /* or, if `raw`, the value to store */
    BkSpan extras;
    BkPlace place;
} BkNewEntry;

typedef struct BkScriptAssembler {
    BkCpu cpu; /* first, so that the assembly leads back here */
    const BkNode *node;
    const BkScript *original;
    const BkBytecode *bytecode;
    BkAssembly *assembly;
    bool forced, ok;
    BkDiag *diag;

    GByteArray *bytes;              /* of the instruction being assembled */
    uint32_t start;                 /* its position in the code */
    const BkScriptInstruction *was; /* what its mark says that it was, or NULL */
    guint text_count;               /* strings read in it so far */
    int64_t sticky[BK_MAX_HEAD];
    BkBlocks blocks;
    GArray *late;    /* BkLateValue */
    GArray *entries; /* BkNewEntry, by number */
    bool *text_used; /* by index in the original's texts */
} BkScriptAssembler;

/* The `assemble` of the CPU. */
bool bk_script_parse_statement(BkAssembly *assembly, BkLexer *lexer);
void bk_script_parse_string(BkScriptAssembler *assembler, const BkOperandType *type,
                            BkLexer *lexer);
void bk_script_warn_of_lost_translations(const BkScriptAssembler *assembler);
/* Checks an integer's range, turning a variable into its code. */
bool bk_script_store_integer(const BkScriptAssembler *assembler, const BkOperandType *type,
                             int64_t value, uint8_t *bytes, BkPlace place);

/* Numbers the entries, stores the late values in `code`, and returns the table's owned bytes.
 * Sets `*code_start`. */
GByteArray *bk_script_finish_table(BkScriptAssembler *assembler, GByteArray *code,
                                   int64_t *code_start);

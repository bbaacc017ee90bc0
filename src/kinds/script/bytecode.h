/* A bytecode, as the profile's `bytecodes` section describes it. See docs/scripts.md. */
#pragma once

#include "cpu/cpu.h"
#include "project/translate.h"

/* In expressions, marks and notes, a variable is (bank + 1) * BK_VARIABLE_STEP + index. */
enum { BK_VARIABLE_STEP = 0x1000000, BK_MAX_BANKS = 64 };

typedef enum BkOperandClass {
    BK_OPERAND_INTEGER,
    BK_OPERAND_FLOAT,
    BK_OPERAND_JUMP,  /* holds a position */
    BK_OPERAND_ENTRY, /* holds a number in the table of entries */
    BK_OPERAND_STRING,
    BK_OPERAND_LIST,
    BK_OPERAND_CONDITION,
    BK_OPERAND_DEPTH,
} BkOperandClass;

typedef enum BkBlockRole { BK_BLOCK_OPENS, BK_BLOCK_CONTINUES, BK_BLOCK_CLOSES } BkBlockRole;

typedef struct BkVariables {
    uint32_t bank;
    BkRange values;
} BkVariables;

typedef struct BkOperandType BkOperandType;

typedef struct BkOperands {
    const BkOperandType **types;
    size_t count;
} BkOperands;

/* The commonest options are read out here; the rest stay in `options`. */
struct BkOperandType {
    const char *name;
    BkOperandClass operand_class;
    const BkYaml *options; /* NULL for a built-in type */
    uint32_t size;
    BkEndian endian;
    bool is_signed, hex, written;
    int64_t step;
    BkVariables *variables;
    size_t variable_count;
    BkPointerFormat pointer;
    BkOperands items;             /* of a list, or the two sides of a test */
    const BkOperandType *counter; /* of a list; may be NULL */
    int64_t until;                /* the value that ends a list, condition or string; or -1 */
    BkSpan end;                   /* of a string */
    bool translated;
    const char *block;
    BkBlockRole role;
};

typedef struct BkOpcode {
    const char *name;
    int64_t code;
    BkOperands operands;
    const BkOperandType *depth; /* one of the operands, or NULL */
} BkOpcode;

typedef enum BkHeadRole { BK_HEAD_OPCODE, BK_HEAD_LENGTH, BK_HEAD_STICKY } BkHeadRole;

enum { BK_MAX_HEAD = 6 };

typedef struct BkHeadField {
    const char *name;
    BkHeadRole role;
    const BkOperandType *type;
} BkHeadField;

typedef struct BkBytecode {
    BkArena *arena;
    const BkYaml *options;
    BkHeadField head[BK_MAX_HEAD];
    size_t head_count;
    bool has_length, has_jumps;
    GHashTable *types;   /* name -> BkOperandType */
    GHashTable *by_code; /* code -> BkOpcode */
    GHashTable *by_name; /* lower-case name -> BkOpcode */
    GPtrArray *names;    /* of the opcodes, ended by NULL */
    GPtrArray *banks;    /* prefixes of variables */

    size_t header_size;
    const BkYaml *table; /* NULL if there is none */
    const BkOperandType *table_counter;
    BkPointerFormat table_pointer;
    BkOperands table_extras;
    int64_t lands;
    const BkOpcode *entry_follows; /* may be NULL */
} BkBytecode;

extern const BkKey bk_bytecode_keys[];
/* By BkOperandClass and by BkBlockRole, ended by NULL. */
extern const char *const bk_operand_classes[], *const bk_block_roles[];

BkBytecode *bk_bytecode_load(const BkNode *node, BkDiag *diag);
void bk_bytecode_free(BkBytecode *bytecode);
const BkOpcode *bk_bytecode_find(const BkBytecode *bytecode, const char *name, size_t length);

size_t bk_bytecode_entry_size(const BkBytecode *bytecode);

/* The variable that a stored value stands for, or -1. */
int64_t bk_operand_variable(const BkOperandType *type, uint64_t stored);
/* The value to store for a variable, or -1. */
int64_t bk_operand_store_variable(const BkOperandType *type, int64_t variable);

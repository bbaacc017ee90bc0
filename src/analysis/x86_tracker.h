/* What a path through x86 code knows, and the steps that work with it. */
#pragma once

#include "analysis/explorer.h"
#include "analysis/x86.h"

/* In place of a segment's value. */
enum { BK_SEGMENT_UNKNOWN = -1, BK_SEGMENT_FOREIGN = -2 /* such as the screen's */ };

typedef enum BkX86Register {
    BK_AX,
    BK_CX,
    BK_DX,
    BK_BX,
    BK_SP,
    BK_BP,
    BK_SI,
    BK_DI,
    BK_X86_REGISTERS
} BkX86Register;

/* The values that an index can have. */
typedef struct BkX86Index {
    int32_t low;
    uint32_t count;                /* 0 if nothing limits it */
    uint32_t bytes_at, byte_count; /* the table of bytes that it was read from, if any */
    bool loose;                    /* limited by a mask, so not every value need occur */
} BkX86Index;

typedef struct BkX86Value {
    uint32_t number; /* if `known` */
    uint32_t use;    /* 1 + the index of the use that it came from, or 0 */
    uint32_t table;  /* the table that it was read from at `index`, or 0 */
    BkX86Index index;
    int32_t offset; /* it is the register `source` plus this */
    uint8_t source; /* 1 + a BkX86Register, or 0 */
    bool known;
    bool stepped; /* something unknown was added to `number` */
    bool is_segment;
} BkX86Value;

typedef struct BkX86State {
    BkX86Value registers[BK_X86_REGISTERS];
    BkX86Value pushed; /* the top of the stack, just after a push */
    int32_t ds, es, saved_ds;
    uint16_t cs;
    int16_t ah; /* or -1 */
    /* Operands are keys: 1 + a register, a hash of a memory operand, or 0. */
    uint32_t compared, compared_with;
    uint32_t bounded, bound; /* a variable that is below `bound` */
} BkX86State;

typedef struct BkX86Path {
    uint32_t address, reason;
    BkX86State state;
} BkX86Path;

/* A table of the addresses of code. */
typedef struct BkX86Table {
    uint32_t from, address, reason;
    BkX86Index index;
    uint16_t cs;
    int32_t ds;
    bool of_calls;
} BkX86Table;

struct BkX86Work {
    GArray *pending;      /* BkX86Path */
    GArray *open_tables;  /* BkX86Table, whose lengths no range check gives */
    guint uses_followed;  /* those that were looked at as addresses of code */
    int32_t inherited_ds; /* for the paths that are queued next */
    bool followed_stored, set_data_aside;
};

typedef struct BkX86Stepper {
    BkExplorer *explorer;
    BkAnalysis *analysis;
    BkX86State *state;
    BkX86 now;
    uint32_t immediate_use, displacement_use; /* as BkX86Value.use */
} BkX86Stepper;

/* Where a memory operand leads. */
typedef struct BkX86Place {
    bool known;
    bool varies; /* an unknown index is added */
    uint32_t address;
    BkX86Index index;
} BkX86Place;

/* x86_segments.c: fills in what BkLoading calls found. */
void bk_x86_find_segments(BkAnalysis *analysis);

/* x86_operands.c: records the uses of the instruction's numbers and pointers. */
void bk_x86_note_operands(BkX86Stepper *stepper);
BkX86Place bk_x86_locate(const BkX86Stepper *stepper, const ZydisDecodedOperand *memory);
/* Says that a value is an address in `segment`. Returns its use, or NULL. */
BkUse *bk_x86_note_address(const BkX86Stepper *stepper, BkX86Value value, int32_t segment);
void bk_x86_note_number(const BkX86Stepper *stepper, BkX86Value value);
/* Returns the use as BkX86Value.use has it. */
uint32_t bk_x86_add_use(BkAnalysis *analysis, BkUse use);

/* x86_values.c: everything but the transfer of control. False if the program ends here. */
bool bk_x86_step(BkX86Stepper *stepper);
/* What a conditional jump says of the index that was compared. */
void bk_x86_branch(BkX86State *state, ZydisMnemonic jump, bool taken);
void bk_x86_forget_register(BkX86State *state, int32_t number);

/* x86_flow.c */
void bk_x86_queue(BkExplorer *explorer, uint32_t address, uint32_t reason);
void bk_x86_follow_pending(BkExplorer *explorer);

/* x86_tables.c: for a jump or call through a register or memory. */
void bk_x86_follow_indirect(BkX86Stepper *stepper);
/* Reads the tables of unknown length. False if there is none. */
bool bk_x86_read_open_tables(BkExplorer *explorer);

/* x86_data.c: marks what is plainly data, so that no guess takes it. */
void bk_x86_set_data_aside(BkAnalysis *analysis);

/* x86_pointers.c: explores what stored and loaded addresses lead to. */
void bk_x86_follow_pointers(BkExplorer *explorer);
void bk_x86_collect_uses(BkExplorer *explorer);
uint32_t bk_x86_code_pointer_at(const BkAnalysis *analysis, uint32_t address);

/* The whole register that this is or is a part of; -1 if it is not a general one. */
static inline int32_t bk_x86_register(ZydisRegister name) {
    if (name >= ZYDIS_REGISTER_EAX && name <= ZYDIS_REGISTER_EDI)
        return (int32_t)(name - ZYDIS_REGISTER_EAX);
    if (name >= ZYDIS_REGISTER_AX && name <= ZYDIS_REGISTER_DI)
        return (int32_t)(name - ZYDIS_REGISTER_AX);
    return name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_BH
               ? (int32_t)(name - ZYDIS_REGISTER_AL) % 4
               : -1;
}

static inline uint32_t bk_x86_address(const BkAnalysis *analysis, int32_t segment,
                                      uint32_t offset) {
    return bk_is_real_mode(analysis) ? bk_real_address((uint32_t)segment, offset) : offset;
}

static inline bool bk_x86_may_run(const BkAnalysis *analysis, uint32_t address) {
    return bk_ranges_hold(analysis->loading->code, address);
}

/* `push bp; mov bp,sp`, or `enter`. */
static inline bool bk_x86_has_frame(const BkAnalysis *analysis, uint32_t address) {
    const uint8_t *at = analysis->memory + address;
    return (at[0] == 0x55 &&
            ((at[1] == 0x8B && at[2] == 0xEC) || (at[1] == 0x89 && at[2] == 0xE5))) ||
           (at[0] == 0xC8 && !(at[1] & 1) && at[2] < 4 && !at[3]);
}

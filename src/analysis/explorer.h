/* The analysis's own working state. */
#pragma once

#include "analysis/values.h"
#include "base/arena.h"

/* A variable's key is its address, or this plus its offset from an index register. */
enum { BK_FIELD_KEY = 0x10000, BK_KEY_COUNT = BK_FIELD_KEY + 512 };

/* An inline argument or other plain data, which no guess may take for code.
 * Past what a BkMark can hold. */
constexpr uint32_t BK_MARK_ARGUMENT = UINT32_C(1) << 31;

/* The start of a straight run, and how it was reached. */
typedef struct BkPath BkPath;
struct BkPath {
    const BkPath *parent;
    uint32_t address;
    uint32_t reason; /* marks for the code that it finds */
    BkState state;
};

typedef struct BkEntry {
    uint32_t low_at, high_at; /* the same, for an entry of one byte */
    uint32_t target;
    bool stored; /* false if the target is worked out, and the "table" is the code itself */
} BkEntry;

typedef struct BkTable {
    uint32_t from, reason;
    bool of_code, exact; /* exact: the code refuses an index past its end */
    GArray *entries;     /* BkEntry: every one that some index could reach */
    guint first, end;    /* those accepted so far */
    bool closed;
} BkTable;

typedef struct BkStore {
    uint32_t key;
    BkByte byte;
} BkStore;

typedef struct BkCopy {
    uint32_t from, to, size;
} BkCopy;

enum { BK_USED_FOR_DATA = 1, BK_USED_FOR_CODE = 2 };

typedef struct BkModel BkModel;

typedef struct BkOdds BkOdds;
typedef struct BkExplorer BkExplorer;
typedef struct BkX86Work BkX86Work;

/* A round of judging the gaps. Lists end with a threshold of 0. */
typedef struct BkGuess {
    float threshold;
    bool learns; /* first takes in the code that has been found */
} BkGuess;

/* What differs between CPUs: the values that a path carries, and the tables that they reveal. */
typedef struct BkTracker {
    const BkOdds *odds;
    const BkGuess *guesses;
    void (*begin)(BkExplorer *explorer);
    void (*end)(BkExplorer *explorer);
    /* Adds a path of which nothing is known. */
    void (*queue)(BkExplorer *explorer, uint32_t address, uint32_t reason);
    /* Each does more than the one before: paths, then their tables, then all that is known. */
    void (*follow_pending)(BkExplorer *explorer);
    void (*explore)(BkExplorer *explorer);
    void (*settle)(BkExplorer *explorer);
    void (*before_guessing)(BkExplorer *explorer);
    /* Completes the analysis's tables and uses. */
    void (*finish)(BkExplorer *explorer);
    uint32_t (*code_pointer_at)(const BkAnalysis *analysis, uint32_t address);
} BkTracker;

extern const BkTracker bk_z80_tracker, bk_x86_tracker;
extern const BkOdds bk_z80_odds, bk_x86_odds;

struct BkExplorer {
    BkAnalysis *analysis;
    const BkTracker *tracker;
    uint32_t reason;
    BkModel *model;
    uint8_t *notes; /* by address: the BK_SEEN flags */
    bool *barriers; /* by address: no table may reach here; kept between attempts */
    bool conflict;  /* flow ran into a table */
    int64_t fuel;   /* steps left for probes and replays */
    size_t queued;  /* routines so far */

    BkX86Work *x86;

    /* The Z80's own. */
    GPtrArray *pending; /* BkPath */
    BkArena *arena;
    GPtrArray *tables;
    GHashTable *tried;     /* replays and accesses that are already recorded */
    GArray *stores;        /* BkStore: constants that are put into variables */
    GArray *copies;        /* BkCopy */
    uint32_t *variable_of; /* by instruction: 1 + the key that it reads */
    uint8_t *variable_use; /* by key */
    bool lenient;          /* nothing surer is left, so tables may take close calls */
    int32_t vector_page;   /* of interrupt mode 2, or -1 */
    uint32_t inline_end;   /* one past the last byte read through a return address */
};

enum {
    BK_SEEN_QUEUED = 1,   /* as the start of a routine */
    BK_SEEN_RESOLVED = 2, /* a jump that some path resolved */
    BK_SEEN_FAILED = 4,   /* one that some path could not, through no fault of its callers */
    BK_SEEN_INDIRECT = 8,
    BK_SEEN_TOO_BIG = 16,  /* a routine that a probe could not see the end of */
    BK_SEEN_ACCESS = 32,   /* an instruction whose pointer some path knew */
    BK_SEEN_READS_ON = 64, /* a routine that reads the bytes after its call */
    BK_SEEN_LOADED = 128,  /* as a number that would be this address in its code's segment */
};

/* Runs instructions, either to learn from them or in a replay. */
typedef struct BkStepper {
    BkExplorer *explorer;
    const BkPath *path;
    BkState *state;
    uint32_t address;
    uint32_t index_written; /* a mask of the index registers that were changed */
    bool stack_lost;

    bool replaying;
    uint32_t varied[2]; /* the unknowns that a replay sets */
    uint8_t values[2];
    uint32_t reads[2], read_count; /* the last bytes read through a varied address, newest first */
    bool index_decided;            /* the last condition followed from a varied value */
    BkWord pointer;                /* the last that was read or written through */
    BkByte read_base;              /* the high byte of the newest such address */
} BkStepper;

typedef enum BkTaken { BK_NOT_TAKEN, BK_TAKEN, BK_MAYBE_TAKEN } BkTaken;

/* z80_values.c: everything but the transfer of control. `target` is set for an indirect jump. */
BkTaken bk_z80_step(BkStepper *stepper, const BkInstruction *instruction, BkWord *target);
/* A mask of registers. */
extern const uint32_t bk_z80_index_registers;
/* Whether a register pair holds an operand that may be an address and is not yet explained. */
bool bk_z80_carries_operand(const BkAnalysis *analysis, const BkState *state);

/* memory.c */
BkByte bk_read_variable(BkStepper *stepper, uint32_t key, uint32_t slot);
void bk_write_variable(BkStepper *stepper, uint32_t key, BkByte byte);
/* `key` is the variable's if the pointer is unknown, as for a field; or -1. */
BkByte bk_read_through(BkStepper *stepper, BkWord pointer, int32_t offset, int32_t key);
void bk_write_through(BkStepper *stepper, BkWord pointer, int32_t offset, int32_t key, BkByte byte);
void bk_note_quantity(BkStepper *stepper, BkWord word);
/* Records that a word is used as an address. False if nothing is known of where it came from. */
bool bk_note_pointer(BkStepper *stepper, BkWord word, uint8_t use);
/* Follows what variables, hooks and copies have revealed. */
void bk_follow_variables(BkExplorer *explorer);

/* explore.c */
void bk_explore_from(BkExplorer *explorer, uint32_t address, uint32_t reason);
bool bk_is_credible(const BkExplorer *explorer, uint32_t address, uint32_t reason);
/* Marks it as code, unless its bytes are something else. */
bool bk_claim(BkExplorer *explorer, const BkInstruction *instruction, uint32_t reason);
/* Makes `target` code that `from` leads to. */
void bk_explore_dispatch(BkExplorer *explorer, BkDispatch dispatch);

/* z80_flow.c */
void bk_z80_queue(BkExplorer *explorer, uint32_t address, uint32_t reason);
void bk_z80_follow_pending(BkExplorer *explorer);

/* probe.c */
enum { BK_MAX_RETURNS = 3 };

typedef struct BkReturns {
    size_t count;
    uint32_t addresses[BK_MAX_RETURNS];
    BkState states[BK_MAX_RETURNS];
} BkReturns;

/* Where a call comes back to, and with what. */
void bk_probe_call(const BkStepper *stepper, const BkInstruction *call, BkReturns *returns);
/* Carries a state a little way into code that is already known. */
void bk_probe_ahead(const BkStepper *stepper, uint32_t address);
/* Records a jump to `target`. True if it is now explained. */
bool bk_resolve_jump(BkStepper *stepper, BkWord target);

/* replay.c: adds the table that `word` was read from, or computed as an offset into. */
bool bk_find_table(BkStepper *stepper, BkWord word, bool of_code);

/* tables.c: accepts one more entry of each open table. False if none grew. */
bool bk_grow_tables(BkExplorer *explorer, bool of_code);
/* Explores what is pending, growing the tables of code that it finds. */
void bk_z80_explore(BkExplorer *explorer);
/* Lets them try again, once more is known. */
void bk_reopen_tables(BkExplorer *explorer);
void bk_publish_tables(BkExplorer *explorer);

/* likelihood.c: scores are log odds of code against data. */
BkModel *bk_model_new(const BkAnalysis *analysis, const BkOdds *odds);
void bk_model_free(BkModel *model);
/* Takes in the code that has been found. */
void bk_model_learn(BkModel *model);
/* -INFINITY if no instruction can be there. */
float bk_model_score(const BkModel *model, const BkInstruction *instruction);
/* What it adds that one opcode follows the other. */
float bk_model_score_pair(const BkModel *model, uint32_t before, uint32_t after);
/* Of the straight run from `address`; high if that is known code. */
float bk_model_score_run(const BkModel *model, uint32_t address);
/* Known code that the instruction before it runs into, and that nothing jumps to. */
bool bk_is_mid_routine(const BkAnalysis *analysis, uint32_t address);
bool bk_looks_like_text(const BkAnalysis *analysis, uint32_t address);

/* gaps.c: explores the stretches that score at least `threshold`. False if there is none. */
bool bk_guess_code(BkExplorer *explorer, float threshold);

static inline bool bk_is_unexplained(const BkAnalysis *analysis, uint32_t address) {
    return (analysis->marks[address] & (BK_MARK_OWN | BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA |
                                        BK_MARK_PADDING | BK_MARK_ARGUMENT)) == BK_MARK_OWN;
}

static inline bool bk_holds_word(const BkAnalysis *analysis, uint32_t address) {
    for (uint32_t i = 0; i < analysis->cpu->address_size; i++)
        if ((analysis->marks[address + i] & (BK_MARK_OWN | BK_MARK_CODE)) != BK_MARK_OWN)
            return false;
    return true;
}

static inline bool bk_first_time(BkExplorer *explorer, uint32_t instruction, uint32_t address,
                                 uint32_t sort) {
    return g_hash_table_add(
        explorer->tried,
        GUINT_TO_POINTER((instruction * 0x10001U ^ address << 16) + sort * 0x9E3779B9U));
}

/* What each byte of a program is, and what refers to what. */
#pragma once

#include "base/ranges.h"
#include "cpu/cpu.h"

/* Marks are kept for every address, also those outside the program. */
typedef enum BkMark {
    /* Given by the caller. */
    BK_MARK_OWN = 1 << 0,   /* one of the program's bytes */
    BK_MARK_ENTRY = 1 << 1, /* entered from outside */
    BK_MARK_DATA = 1 << 2,  /* never code */
    BK_MARK_TEXT = 1 << 3,
    BK_MARK_WORD = 1 << 4,    /* starts a word */
    BK_MARK_NUMBER = 1 << 5,  /* holds no address */
    BK_MARK_SETTLED = 1 << 6, /* needs no check when code moves */
    BK_MARK_PADDING = 1 << 7,
    BK_MARK_MOVABLE = 1 << 8,     /* an entry that nothing outside relies on */
    BK_MARK_NOTED = 1 << 9,       /* an address is said to be stored here, or in this instruction */
    BK_MARK_NOTED_CODE = 1 << 10, /* and it is the address of code */
    BK_MARK_SEED = 1 << 11,       /* code is said to start here */
    BK_MARK_EXECUTED = 1 << 12,

    BK_MARK_NEIGHBOUR = 1 << 21, /* belongs to another node, and may move with it */

    /* Found. */
    BK_MARK_START = 1 << 13,   /* an instruction starts here */
    BK_MARK_CODE = 1 << 14,    /* a byte of an instruction */
    BK_MARK_POINTER = 1 << 15, /* starts a data word that is an address */
    BK_MARK_ADDRESS = 1 << 16, /* this instruction's operand is certainly an address */
    BK_MARK_CALLED = 1 << 17,
    BK_MARK_JUMPED = 1 << 18,
    BK_MARK_USED = 1 << 19,       /* read, written or pointed at */
    BK_MARK_UNRESOLVED = 1 << 20, /* a jump whose targets are unknown */
    /* Why an instruction counts as code, if not by plain flow from an entry. */
    BK_MARK_BY_TABLE = 1 << 22,
    BK_MARK_BY_RUN = 1 << 23,
    BK_MARK_GUESSED = 1 << 24,
    BK_MARK_DOUBTFUL = 1 << 25, /* guessed on little evidence */
    BK_MARK_TABLE = 1 << 26,    /* a byte of a table's entry */
    BK_MARK_READ = 1 << 27,     /* code reads this as data */
    BK_MARK_BLIND = 1 << 28,    /* an instruction that reaches memory through an unknown pointer */
    BK_MARK_QUANTITY = 1 << 29, /* this instruction's operand is used as a count or an offset */
    BK_MARK_BYTE_OF_ADDRESS = 1 << 30, /* a data byte that is half an address, or a distance */
} BkMark;

typedef enum BkUseForm {
    BK_USE_WHOLE,
    BK_USE_LOW,
    BK_USE_HIGH,     /* plus `bias` */
    BK_USE_DISTANCE, /* from `base`, plus `bias` */
} BkUseForm;

/* What x86 code does with a number; the earlier, the likelier it is an address. */
typedef enum BkUsage : uint8_t {
    BK_USAGE_PLAIN,
    BK_USAGE_PRINTED, /* by DOS, up to a dollar sign */
    BK_USAGE_INDEXED,
    BK_USAGE_POINTER,
    BK_USAGE_ARGUMENT,
    BK_USAGE_STORED,
    BK_USAGE_COMPARED,
    BK_USAGE_ARITHMETIC,
    BK_USAGE_NUMBER, /* a count, a port or the like; such a use is dropped */
} BkUsage;

/* A place that holds, or may hold, an address. */
typedef struct BkUse {
    uint32_t from;                 /* the instruction or data word */
    uint32_t field_at, field_size; /* an address; size as in BkInstruction */
    uint32_t target;
    BkAccess access;
    bool certain;
    BkUseForm form;
    uint32_t base; /* in real mode, the address of the segment that the field counts from */
    int32_t bias;
    /* x86 only. */
    uint8_t width; /* bytes read or written */
    BkUsage usage;
} BkUse;

typedef struct BkUses {
    const BkUse *first, *end;
} BkUses;

/* A read or write through a register whose value is known on some path. */
typedef struct BkAccessThrough {
    uint32_t from, target;
    BkAccess access;
    bool indexed; /* `target` is the start of an array, and the index is unknown or steps */
} BkAccessThrough;

/* A jump that goes through a register or the stack, to one of the places that it can reach. */
typedef struct BkDispatch {
    uint32_t from;  /* the instruction that supplies the table or the address */
    uint32_t entry; /* where the table's entry lies; `target` if there is none */
    uint32_t target;
} BkDispatch;

typedef struct BkFoundTable {
    uint32_t from; /* as in BkDispatch */
    uint32_t address, count;
    bool of_code;
} BkFoundTable;

/* What follows a call, if not the next instruction. Sizes of inline arguments are 0 or more. */
enum { BK_NO_RETURN = -1, BK_INLINE_UNTIL = -0x200 /* plus the byte that ends them */ };

enum { BK_RELOCATION_START = 1, BK_RELOCATION_REST };

/* How an executable is loaded. A real-mode address is 16 * segment + offset. */
typedef struct BkLoading {
    /* Given by the caller. */
    BkRanges *code;       /* the sections that may run */
    uint8_t *relocated;   /* by address: 0, or one of the above */
    bool has_relocations; /* in 32 bits: so every stored address has one */
    uint16_t entry_segment, stack_segment;
    uint32_t memory_end;        /* of what the loader reserves */
    int32_t given_data_segment; /* or -1 */

    /* Found. */
    uint16_t *segments;    /* real mode only; by address: CS there */
    BkRanges *bases;       /* the segment values that the program names */
    uint16_t data_segment; /* the usual DS */
    bool is_borland;
    BkRange data;         /* where a number may be an address */
    uint32_t doubt_count; /* numbers in that range which only a note can settle */
} BkLoading;

/* In BkAnalysis.lengths. */
enum { BK_LENGTH_MASK = 0x1F, BK_RUNS_ON = 0x80 };

typedef struct BkAnalysis {
    const BkCpu *cpu;
    uint32_t first, end;     /* the addresses that exist */
    BkLoading *loading;      /* NULL unless it is an executable */
    uint8_t *lengths;        /* by address: of the instruction that starts there, with BK_RUNS_ON */
    uint8_t *memory;         /* by address; zero outside the program */
    uint32_t *marks;         /* BkMark, by address */
    BkRanges *own;           /* the program's addresses */
    GArray *uses;            /* BkUse, in address order */
    GArray *accesses;        /* BkAccessThrough */
    GArray *dispatches;      /* BkDispatch */
    GArray *tables;          /* BkFoundTable */
    GHashTable *conventions; /* given by the caller: routine -> inline bytes, or one of the above */
} BkAnalysis;

/* Visits the addresses in a BkRanges, so that memory which a program only reserves costs no time.
 * `break` would leave only one range. */
#define BK_FOR_EACH_IN(ranges, address)                                              \
    for (guint range_index = 0; range_index < (ranges)->len; range_index++)          \
        for (uint32_t address = (uint32_t)bk_ranges_at(ranges, range_index).first,   \
                      range_last = (uint32_t)bk_ranges_at(ranges, range_index).last; \
             (address) <= range_last; (address)++)

BkAnalysis *bk_analysis_new(const BkCpu *cpu, BkRange addresses);
void bk_analysis_free(BkAnalysis *analysis);
/* Sets `loading`, for the caller to fill in. */
BkLoading *bk_analysis_add_loading(BkAnalysis *analysis);
/* A zeroed array to be indexed by the addresses that exist, which need not start at 0. */
void *bk_by_address_new(const BkAnalysis *analysis, size_t item_size);
void bk_by_address_free(const BkAnalysis *analysis, void *array, size_t item_size);
/* The bytes must fit the address space. */
void bk_analysis_add_bytes(BkAnalysis *analysis, uint32_t address, BkSpan bytes);
/* Marks every `step`th address of the range that exists. */
void bk_analysis_mark(BkAnalysis *analysis, BkRange range, uint32_t step, uint32_t marks);
/* Call once, when all bytes and marks are given. */
void bk_analysis_run(BkAnalysis *analysis);

/* False unless a whole instruction of the program's own bytes lies there. */
bool bk_analysis_decode(const BkAnalysis *analysis, uint32_t address, BkInstruction *out);
/* Owned: the program's addresses that have any of `marks`. */
BkRanges *bk_analysis_ranges(const BkAnalysis *analysis, uint32_t marks);

/* Puts the uses in order again, after some were added. */
void bk_analysis_sort_uses(BkAnalysis *analysis);
/* Those of the instruction or data word at `address`. */
BkUses bk_analysis_uses_at(const BkAnalysis *analysis, uint32_t address);

static inline bool bk_address_exists(const BkAnalysis *analysis, int64_t address) {
    return address >= analysis->first && address < analysis->end;
}

static inline bool bk_marked(const BkAnalysis *analysis, int64_t address, uint32_t marks) {
    return bk_address_exists(analysis, address) && (analysis->marks[address] & marks);
}

/* The program's own bytes from `address`, as many as an instruction can have. */
static inline BkSpan bk_analysis_bytes_at(const BkAnalysis *analysis, uint32_t address) {
    size_t size = 0;
    while (size < analysis->cpu->longest && (analysis->marks[address + size] & BK_MARK_OWN))
        size++;
    return (BkSpan){analysis->memory + address, size};
}

static inline uint32_t bk_analysis_length(const BkAnalysis *analysis, uint32_t address) {
    return analysis->lengths[address] & BK_LENGTH_MASK;
}

static inline uint32_t bk_analysis_word(const BkAnalysis *analysis, uint32_t address) {
    return (uint32_t)bk_load(analysis->memory + address, 2, BK_LITTLE);
}

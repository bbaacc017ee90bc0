/* How far each string of an executable may change without the code's noticing. */
#pragma once

#include "kinds/executable/program.h"

/* Why a string may not move, from the weakest reason to the strongest. */
typedef enum BkTether {
    BK_TETHER_NONE,
    BK_TETHER_UNREFERRED,
    BK_TETHER_NEIGHBOUR, /* what follows it is reached only through it */
    BK_TETHER_BUFFER,    /* writable zeros follow it */
    BK_TETHER_DOUBT,
    BK_TETHER_NARROW, /* a reference has only one byte */
    BK_TETHER_ACCESS,
    BK_TETHER_LENGTH,
    BK_TETHER_INSIDE,
} BkTether;

typedef struct BkFreedom {
    BkTether tether;
    uint32_t culprit;      /* the address of what gives that reason */
    uint32_t inner;        /* the first byte past its start that something points at, or 0 */
    bool is_shared;        /* with a longer or shorter string, so it can change only by moving */
    bool is_counted;       /* code uses it without its end, by its length */
    GPtrArray *references; /* BkUse, to its start; NULL if there is none */
} BkFreedom;

/* Owned: a BkFreedom for each of the program's strings. */
GArray *bk_program_judge_strings(const BkProgramFile *program, const BkRanges *spare);
/* Owned: a clause that says why, and what note would help. */
char *bk_freedom_explain(const BkFreedom *freedom, const BkNode *host, uint32_t address);

/* Record types from the notes: names for (ix+5), and for addresses inside arrays. */
#pragma once

#include "analysis/analysis.h"
#include "project/kind.h"

/* clang-format off */
#define BK_STRUCTURE_FACTS                                                                         \
    {"record", true, true, "the record type TEXT has these offsets, which start at 0",             \
     BK_ABOUT_OFFSETS},                                                                            \
    {"field", true, true, "these offsets of a record are the field TEXT, written type.field",      \
     BK_ABOUT_OFFSETS},                                                                            \
    {"ix", true, true, "in these instructions, IX points at a record of the type TEXT",            \
     BK_ABOUT_INSTRUCTIONS},                                                                       \
    {"iy", true, true, "likewise for IY", BK_ABOUT_INSTRUCTIONS},                                  \
    {"array", true, true, "these addresses hold records of the type TEXT", BK_ABOUT_LABEL}
/* clang-format on */

typedef struct BkStructures BkStructures;

/* NULL after an error. */
BkStructures *bk_structures_read(const BkNode *node, BkDiag *diag);
void bk_structures_free(BkStructures *structures);

/* Appends what stands for the instruction's displacement, if a note names it. */
bool bk_structures_spell_displacement(const BkStructures *structures, const BkAnalysis *analysis,
                                      const BkInstruction *instruction, GString *out);
/* The first address of the array that holds `address`, or -1. */
int64_t bk_structures_array_at(const BkStructures *structures, uint32_t address);
/* For an address in an array: appends its index and field, as in "_2_state". */
void bk_structures_append_element(const BkStructures *structures, uint32_t address, GString *out);
/* `labels` has the listing's other names as keys. */
bool bk_structures_check_names(const BkStructures *structures, GHashTable *labels, BkDiag *diag);
void bk_structures_write_equates(const BkStructures *structures, GString *out);

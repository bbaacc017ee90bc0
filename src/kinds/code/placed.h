/* The lines of a `code` node as the edited listing places them. */
#pragma once

#include "kinds/listing/listing.h"

typedef struct BkPlacedInstruction {
    uint32_t address;
    int64_t original; /* -1 for a new one */
    BkSpan bytes;     /* borrowed from the node's host */
} BkPlacedInstruction;

/* Owned array of BkPlacedInstruction. The node has been imported and built. */
GArray *bk_code_placed_instructions(const BkNode *node);

/* Borrowed; NULL if the notes say nothing of that original address. */
const BkAnnotation *bk_code_annotation_at(const BkNode *node, uint32_t address);
/* The length of the instruction at an original address, or 0 if the node has none there. `out` gets
 * its text, with numbers for names. `operand` is the address in it, or -1. */
uint32_t bk_code_instruction_at(const BkNode *node, uint32_t address, GString *out,
                                int64_t *operand);

/* Addresses of the edited program that padding would move, and how far. */
typedef struct BkCodeShift {
    BkRange moved;
    uint32_t distance, code_bytes;
} BkCodeShift;

/* Owned: `text`, from which the node was imported, with up to `most` bytes that never run put into
 * each stretch of code that has room, behind whatever must stay. Adds a BkCodeShift for each. */
GString *bk_code_pad_listing(const BkNode *node, const char *text, const char *name, uint32_t most,
                             GArray *shifts);

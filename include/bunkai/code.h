/* Assembling and disassembling single files, without a project. */
#ifndef BUNKAI_CODE_H
#define BUNKAI_CODE_H

#include "bunkai/project.h"

/* Z80 source into the bytes from its lowest address to its highest, with zeros in the gaps. */
BK_API bool bk_assemble(const char *source, const char *output, BkDiag *diag);

typedef struct BkDisassembleOptions {
    const char *file;
    const char *profile; /* its first code node is listed; else `program` applies */
    BkProgram program;   /* by default, a file that is no DOS or Windows executable is Z80 code */
    const char *output;  /* where to write the listing; may be NULL */
    bool ranges_only;    /* without `output`, leave the listing empty */
} BkDisassembleOptions;

typedef struct BkDisassembly {
    char *listing;
    BkRange *code; /* the addresses of instruction bytes */
    size_t code_count;
} BkDisassembly;

BK_API BkDisassembly *bk_disassemble(const BkDisassembleOptions *options, BkDiag *diag);
BK_API void bk_disassembly_free(BkDisassembly *disassembly);

#endif

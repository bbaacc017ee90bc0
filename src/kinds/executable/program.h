/* The kinds `com`, `mz` and `pe32`, and the `strings` part that each may have. */
#pragma once

#include "analysis/x86.h"
#include "codec/executable.h"
#include "kinds/code/writer.h"
#include "kinds/text/text.h"
#include "project/describe.h"

typedef struct BkFoundString {
    uint32_t address, size; /* with its end */
    const char *text;
    uint8_t end;  /* the byte that ends it */
    bool is_wide; /* UTF-16 */
    bool is_tail; /* of the string before, with which the linker has merged it */
} BkFoundString;

/* An imported model has only `file` and the names that were typed. */
typedef struct BkProgramFile {
    BkCode code; /* its analysis is NULL if the executable has an obstacle, or is only skimmed */
    BkData *file;
    BkExecutable *executable;
    GArray *strings; /* BkFoundString, by address */
} BkProgramFile;

extern const BkKind bk_kind_strings;
extern const BkDialect bk_x86_dialect;

/* NULL for any other node, and for one whose code is not analysed. */
static inline const BkProgramFile *bk_program_of(const BkNode *node) {
    return node->kind && (node->kind->flags & BK_KIND_EXECUTABLE) && bk_code_of(node) ? node->model
                                                                                      : NULL;
}

/* By its options, and CP932 without any. */
BkCharset *bk_program_charset(const BkNode *node, BkDiag *diag);
bool bk_program_analyse(BkNode *node, BkProgramFile *program, BkDiag *diag);
/* Also adds the uses of pointers that only their strings give away. */
void bk_program_find_strings(const BkNode *node, BkProgramFile *program, BkCharset *charset);
/* The last to start at or before the address, if it holds it; or NULL. */
const BkFoundString *bk_program_string_at(const BkProgramFile *program, uint32_t address);

/* The bytes after all that is loaded. */
size_t bk_program_trailer_size(const BkProgramFile *program);
void bk_program_sketch(const BkNode *node, BkSketch *out);
void bk_program_write_header(const BkNode *node, GString *out);
GString *bk_program_write_listing(const BkNode *node);
/* Appends "DGROUP" or the like. */
void bk_program_spell_segment(const BkAnalysis *analysis, uint32_t segment, GString *out);

bool bk_program_export(const BkNode *node, BkExport *out, BkDiag *diag);
void *bk_program_import(const BkNode *node, BkImport *in, BkDiag *diag);
bool bk_program_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
bool bk_program_recheck(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
void bk_program_free(void *model);

/* Whether the user has named what a doubtful number would point at, which settles it. */
bool bk_program_is_named(const BkCode *code, const BkUse *use);
void bk_program_measure(const BkNode *node, BkProgress *progress);
void bk_program_doubts(const BkNode *node, GArray *out);
bool bk_program_describe(const BkNode *node, BkDescription *out, BkDiag *diag);

static inline const BkFoundString *bk_program_string(const BkProgramFile *program, guint index) {
    return &g_array_index(program->strings, BkFoundString, index);
}

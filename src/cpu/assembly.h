/* The assembler: text into sections with fixups, for the linker to finish. One pass is enough,
 * since no instruction's size depends on a value. */
#pragma once

#include "cpu/cpu.h"
#include "link/link.h"

/* A line that gave bytes. */
typedef struct BkStatement {
    BkPlace place;
    uint32_t section, at, size;
    const void *form;    /* NULL for data */
    const char *comment; /* as bk_lex gives it, or NULL */
    bool elastic;        /* a fill whose length depends on where it starts */
    bool labelled;
} BkStatement;

typedef struct BkSection {
    BkPlace place;
    int64_t address;
    GByteArray *bytes;
    GArray *fixups; /* BkFixup */
} BkSection;

/* An `equ` with a comment. */
typedef struct BkEquate {
    BkSymbol *symbol;
    const char *comment;
} BkEquate;

struct BkAssembly {
    const BkCpu *cpu;
    BkArena *arena;
    BkSymbols *symbols;
    GArray *sections, *statements, *equates;

    /* The assembler's own. */
    const char *confine;
    BkStatement line; /* being assembled */
    bool used_here, ended;
    bool label_waits;  /* for the next statement */
    const char *scope; /* the last label that is not local */
    GString *scratch;
    GArray *choices;
    GPtrArray *lone_labels; /* BkSymbol, written without a colon; NULL if they may not be */
    GHashTable *used;       /* the set of symbols that values name */
    bool unindented;        /* some instruction starts in the first column */
    uint32_t include_depth, includes;
    uint64_t total_size;
    BkDiag *diag;
};

/* `path` names the text in messages, and is where `include` and `incbin` start from. They may not
 * leave `confine`, unless that is NULL. Always returns an assembly, so that linking can report the
 * remaining faults; `*ok` says whether this found any. */
BkAssembly *bk_assembly_new(const BkCpu *cpu, const char *text, const char *path,
                            const char *confine, bool *ok, BkDiag *diag);
/* For a caller that defines names first, and then calls bk_assembly_read itself. */
BkAssembly *bk_assembly_begin(const BkCpu *cpu, const char *path, const char *confine,
                              BkDiag *diag);
void bk_assembly_free(BkAssembly *assembly);
/* The addresses from the lowest byte to the highest; empty if there are none. */
BkRange bk_assembly_extent(const BkAssembly *assembly);
/* Adds a pinned fragment for each section, in order. `load` is the address of the space's start. */
void bk_assembly_place(const BkAssembly *assembly, BkSpace *space, int64_t load,
                       const BkRanges *room);

static inline BkSection *bk_assembly_section(const BkAssembly *assembly, size_t index) {
    return &g_array_index(assembly->sections, BkSection, index);
}

/* For a CPU's `assemble`, and for the directives. */

extern const BkField bk_byte_field, bk_word_field;

const BkExpr *bk_assembly_parse_value(BkAssembly *assembly, BkLexer *lexer);
/* Stops at a comparison. */
const BkExpr *bk_assembly_parse_sum(BkAssembly *assembly, BkLexer *lexer);
void bk_assembly_emit(BkAssembly *assembly, BkSpan bytes);
void bk_assembly_emit_instruction(BkAssembly *assembly, const void *form, BkSpan bytes);
/* `at` counts from the line's first byte; a relative value, from the end of what it has emitted. */
void bk_assembly_fixup(BkAssembly *assembly, uint32_t at, const BkExpr *value, const BkField *field,
                       bool relative);
/* For a value that picks the opcode: `choose` is called once every name is known. */
typedef bool (*BkChooser)(BkStatement *line, int64_t value, uint8_t *bytes, BkDiag *diag);
void bk_assembly_choose_later(BkAssembly *assembly, const BkExpr *value, BkChooser choose);
int64_t bk_assembly_address(const BkAssembly *assembly);
void bk_assembly_start_section(BkAssembly *assembly, int64_t address, BkPlace place);
/* False if a line failed. */
bool bk_assembly_read(BkAssembly *assembly, const char *text, const char *path);

/* Runs the directive at the lexer. False, with nothing consumed, if there is none. */
bool bk_assembly_directive(BkAssembly *assembly, BkLexer *lexer);
bool bk_assembly_is_directive(BkToken token);
void bk_assembly_list_directives(GPtrArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkAssembly, bk_assembly_free)

/* DOS and Windows executables. */
#include "kinds/executable/program.h"
#include "project/tree.h"

static const BkKey keys[] = {
    {"entries", BK_KEY_NUMBER, BK_MANY, "addresses at which it is entered, besides the header's"},
    {"data_segment", BK_KEY_NUMBER, 0,
     "under DOS, the usual DS, if the listing's heading has it wrong", .limits = {0, UINT16_MAX}},
    {"encoding", BK_KEY_TEXT, 0, "the encoding of its strings; `cp932` by default"},
    {"table", BK_KEY_FILE, 0, "a .tbl file to use instead of an encoding"},
    {"table_encoding", BK_KEY_TEXT, 0, "the encoding of that file, if it is not UTF-8"},
    BK_TRANSLATION_KEYS,
    {},
};

static const BkFact facts[] = {
    BK_LISTING_FACTS,
    {"code", true, false, "code starts at A; with a range, all of it is code"},
    {"data", true, false, "not code"},
    {"text", true, false, "data that is text; a string in it is offered for translation"},
    {"words", true, false, "data to show as 16-bit words"},
    {"pointer", true, false,
     "the number in the instruction at A, or each word of the range, is an address"},
    {"jumps", true, false, "likewise, and what it points at is code"},
    {"number", true, false, "the operands and data words here are not addresses"},
    {"settled", true, false,
     "the numbers here need no more thought; of a string, that it may change and move"},
    {"inline", false, true,
     "calls of this routine are followed by arguments: a count of bytes, or `until 0` for up to "
     "that byte",
     BK_ABOUT_LABEL},
    {"noreturn", false, false, "calls of this routine or import do not come back", BK_ABOUT_LABEL},
    {},
};

void bk_program_free(void *model) {
    BkProgramFile *program = model;
    bk_data_unref(program->file);
    bk_executable_free(program->executable);
    g_clear_pointer(&program->strings, g_array_unref);
    bk_code_free(&program->code);
}

BkCharset *bk_program_charset(const BkNode *node, BkDiag *diag) {
    return bk_yaml_get(node->options, "encoding") || bk_yaml_get(node->options, "table")
               ? bk_node_charset(node, node->options, diag)
               : bk_charset_for_encoding("cp932", bk_at(node->path), diag);
}

/* It lies all over the file, so it has claims but no bytes of its own. */
static void add_strings_part(BkNode *node) {
    BkNode *part = bk_node_add_child(node, "strings", bk_data_slice(node->data, 0, 0));
    part->is_part = true;
    part->at = node->at;
    part->kind = &bk_kind_strings;
}

static void *decode(BkNode *node, BkExeFormat format, BkDiag *diag) {
    if (node->is_part || (format != BK_EXE_COM && bk_executable_probe(node->data, "") != format)) {
        bk_error(
            diag, bk_at(node->path),
            "wanted a whole file with the header of kind %s, found something else; correct the "
            "kind, or leave it out",
            node->kind->name);
        return NULL;
    }
    BkProgramFile *program = g_new(BkProgramFile, 1);
    *program = (BkProgramFile){{bk_arena_new(), .dialect = &bk_x86_dialect},
                               bk_data_ref(node->data),
                               bk_executable_read(bk_data_span(node->data), format),
                               g_array_new(FALSE, FALSE, sizeof(BkFoundString))};
    if (program->executable->obstacle)
        bk_warn(diag, bk_at(node->path), "not analysed: this is %s", program->executable->obstacle);
    else if (!node->tree->skimming && !bk_program_analyse(node, program, diag))
        g_clear_pointer(&program, bk_program_free);
    if (program && program->strings->len)
        add_strings_part(node);
    return program;
}

static void *decode_com(BkNode *node, BkDiag *diag) {
    return decode(node, BK_EXE_COM, diag);
}

static void *decode_mz(BkNode *node, BkDiag *diag) {
    return decode(node, BK_EXE_MZ, diag);
}

static void *decode_pe(BkNode *node, BkDiag *diag) {
    return decode(node, BK_EXE_PE, diag);
}

static bool is_com(const BkNode *node) {
    return bk_executable_probe(node->data, node->given_name) == BK_EXE_COM;
}

static bool is_mz(const BkNode *node) {
    return bk_executable_probe(node->data, "") == BK_EXE_MZ;
}

static bool is_pe(const BkNode *node) {
    return bk_executable_probe(node->data, "") == BK_EXE_PE;
}

static bool equal(const void *a, const void *b) {
    return bk_data_equal(((const BkProgramFile *)a)->file, ((const BkProgramFile *)b)->file);
}

/* The listing is never assembled, so `verify` has only the parts to try. */
#define SHARED_OPERATIONS                                                                      \
    .flags = BK_KIND_OPAQUE | BK_KIND_EXECUTABLE, .keys = keys, .facts = facts,                \
    .free_model = bk_program_free, .export = bk_program_export, .import = bk_program_import,   \
    .equal = equal, .harvest = bk_listing_harvest, .merge = bk_listing_merge,                  \
    .encode = bk_program_encode, .recheck = bk_program_recheck, .measure = bk_program_measure, \
    .doubts = bk_program_doubts, .sketch = bk_program_sketch, .describe = bk_program_describe

const BkKind bk_kind_com = {
    .name = "com",
    .summary = "A DOS program with no header, loaded at 0x100: a listing to read, its strings, and "
               "any `parts`.",
    .recognise = is_com,
    .decode = decode_com,
    SHARED_OPERATIONS,
};

const BkKind bk_kind_mz = {
    .name = "mz",
    .summary = "A DOS executable: a listing to read, its strings, and any `parts`.",
    .recognise = is_mz,
    .decode = decode_mz,
    .seal = bk_executable_seal,
    SHARED_OPERATIONS,
};

const BkKind bk_kind_pe32 = {
    .name = "pe32",
    .summary =
        "A 32-bit Windows executable or DLL: a listing to read, its strings, and any `parts`.",
    .recognise = is_pe,
    .decode = decode_pe,
    .seal = bk_executable_seal,
    SHARED_OPERATIONS,
};

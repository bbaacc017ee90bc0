/* How a kind hands over and receives its editable files and its strings.
 *
 * A file is named by a suffix to the node's path: ".png", "/sheet.png" or "". */
#pragma once

#include "project/node.h"

typedef enum BkFileRole {
    BK_FILE_BINARY,
    BK_FILE_TEXT,    /* merged three ways when unpacking again */
    BK_FILE_VIEW,    /* for looking at; an edit to it stops the build */
    BK_FILE_PROFILE, /* the last two are the core's own */
    BK_FILE_CATALOGUE,
} BkFileRole;

typedef struct BkExport BkExport;

/* Takes `data`. The same model must always give the same bytes; text ends with LF. */
bool bk_export_file(BkExport *out, const char *suffix, BkFileRole role, BkData *data, BkDiag *diag);

typedef struct BkImport BkImport;

/* Borrowed until the project closes: the file's name, for messages. */
const char *bk_import_name(BkImport *in, const char *suffix);
/* A file that the user deleted reads as it was exported. */
BkData *bk_import_data(BkImport *in, const char *suffix, BkDiag *diag);
/* Owned; see files/text.h. */
char *bk_import_text(BkImport *in, const char *suffix, BkDiag *diag);
/* A file that the user has added, and that nothing exports. */
BkData *bk_import_added(BkImport *in, const char *suffix, BkPlace asked, BkDiag *diag);
/* Owned: a text file as it was last generated, or NULL if the project has no copy of that. */
char *bk_import_base_text(BkImport *in, const char *suffix);
/* Whether the file differs from what was exported, in bytes rather than in meaning. */
bool bk_import_touched(BkImport *in, const char *suffix);
/* The project folder. Files that a listing names must lie inside it. */
const char *bk_import_folder(const BkImport *in);

/* A text file as it was last generated and as the user has it now. */
typedef struct BkRevision {
    const char *node, *name;
    const char *base, *mine;
} BkRevision;

typedef struct BkStrings BkStrings;

/* Offers text for translation. `id` is stable and unique in the node; `comment` may be NULL.
 * The text must not start or end with white space: write that as tags. */
void bk_strings_add(BkStrings *out, const char *id, const char *text, const char *comment);

typedef struct BkTranslation {
    const char *text;
    BkPlace place;
} BkTranslation;

/* NULL unless the chosen catalogue has a finished translation. */
static inline const BkTranslation *bk_node_translation(const BkNode *node, const char *id) {
    return node->translations ? g_hash_table_lookup(node->translations, id) : NULL;
}

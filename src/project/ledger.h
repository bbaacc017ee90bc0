/* What was last generated: one line for each file of a project, and a copy of each text file. */
#pragma once

#include "project/exchange.h"

#define BK_STATE_FOLDER ".bunkai"
#define BK_LEDGER_FILE BK_STATE_FOLDER "/files.tsv"
#define BK_FRESH_SUFFIX ".fresh"

typedef enum BkEntryState { BK_ENTRY_UNTOUCHED, BK_ENTRY_TOUCHED, BK_ENTRY_MISSING } BkEntryState;

typedef struct BkLedgerEntry {
    char *name;        /* relative to the project */
    char *node, *kind; /* empty for the core's own files */
    BkFileRole role;
    BkHash hash;        /* of the generated file, and so the name of its copy */
    BkHash shape;       /* of the profile and original that it was generated from */
    BkHash offered;     /* of a fresh file that conflicted; or empty */
    BkEntryState state; /* not stored; see bk_project_find_edits */
} BkLedgerEntry;

typedef struct BkLedger {
    GPtrArray *entries;
    GHashTable *by_name;
} BkLedger;

BkLedger *bk_ledger_new(void);
BkLedger *bk_ledger_read(const char *path, BkDiag *diag);
void bk_ledger_free(BkLedger *ledger);
/* Copies the entry. */
void bk_ledger_add(BkLedger *ledger, const BkLedgerEntry *entry);
BkLedgerEntry *bk_ledger_find(const BkLedger *ledger, const char *name);
BkData *bk_ledger_write(BkLedger *ledger);

static inline bool bk_role_is_text(BkFileRole role) {
    return role != BK_FILE_BINARY && role != BK_FILE_VIEW;
}

/* Text hashes alike however its lines end. */
BkHash bk_ledger_hash(BkData *contents, BkFileRole role);
/* Owned: where the copy of a generated text file lies, relative to the project. */
char *bk_ledger_copy_name(BkHash hash);

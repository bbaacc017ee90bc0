/* Gettext PO files, as translators' tools write them. */
#pragma once

#include "base/arena.h"
#include "base/diag.h"

/* Strings live in the file's arena. Comments are whole lines, each ending in LF, or NULL. */
typedef struct BkPoEntry {
    const char *context; /* NULL if there is none */
    const char *original, *translation;
    const char *previous;         /* the original that a fuzzy translation was made for */
    const char *translator_notes; /* "# " */
    const char *extracted_notes;  /* "#." */
    const char *flags;            /* other than fuzzy, joined by commas; or NULL */
    bool fuzzy, obsolete;
    uint32_t line, translation_line;
} BkPoEntry;

typedef struct BkPo {
    BkArena *arena;
    GArray *entries; /* BkPoEntry; the header is one with no context and an empty original */
} BkPo;

BkPo *bk_po_new(void);
BkPo *bk_po_parse(const char *text, const char *name, BkDiag *diag);
void bk_po_free(BkPo *po);
void bk_po_write_entry(const BkPoEntry *entry, GString *out);

static inline BkPoEntry *bk_po_entry(const BkPo *po, size_t index) {
    return &g_array_index(po->entries, BkPoEntry, index);
}

static inline bool bk_po_is_header(const BkPoEntry *entry) {
    return !entry->context && !*entry->original;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkPo, bk_po_free)

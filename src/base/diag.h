/* Reporting. Every error says where, what was wanted, what was found and what to do. */
#pragma once

#include "bunkai/base.h"

#include <glib.h>
#include <inttypes.h>

typedef struct BkPlace {
    const char *name; /* borrowed: a file, a node's path, or NULL */
    uint32_t line;    /* 0 if there is none */
    bool has_offset;
    uint64_t offset;
} BkPlace;

static inline BkPlace bk_at(const char *name) {
    return (BkPlace){.name = name};
}

static inline BkPlace bk_at_line(const char *file, uint32_t line) {
    return (BkPlace){.name = file, .line = line};
}

static inline BkPlace bk_at_offset(const char *name, uint64_t offset) {
    return (BkPlace){.name = name, .has_offset = true, .offset = offset};
}

/* Owned. */
char *bk_place_text(BkPlace place);

/* Always returns false, so that a caller can report and fail in one statement. */
bool bk_error(BkDiag *diag, BkPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void bk_warn(BkDiag *diag, BkPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void bk_note(BkDiag *diag, BkPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Moves all messages to the end of `into`. */
void bk_diag_drain(BkDiag *from, BkDiag *into);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkDiag, bk_diag_free)

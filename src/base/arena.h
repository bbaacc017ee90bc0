/* Many small allocations that are freed together. */
#pragma once

#include <glib.h>

typedef struct BkArena BkArena;

BkArena *bk_arena_new(void);
void bk_arena_free(BkArena *arena);
/* Zeroed, and aligned for integers and pointers. */
void *bk_arena_alloc(BkArena *arena, size_t size);
char *bk_arena_text(BkArena *arena, const char *text, size_t length);
/* NULL stays NULL. */
char *bk_arena_copy(BkArena *arena, const char *text);
char *bk_arena_printf(BkArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkArena, bk_arena_free)

#include "base/arena.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_BLOCK = 1 << 10, LARGEST_BLOCK = 1 << 18, ALIGNMENT = 8 };

struct BkArena {
    GPtrArray *blocks;
    uint8_t *next;
    size_t left, block_size;
};

BkArena *bk_arena_new(void) {
    BkArena *arena = g_new0(BkArena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->block_size = FIRST_BLOCK;
    return arena;
}

void bk_arena_free(BkArena *arena) {
    if (arena)
        g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

void *bk_arena_alloc(BkArena *arena, size_t size) {
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->left) {
        arena->left = MAX(size, arena->block_size);
        arena->next = g_malloc0(arena->left);
        arena->block_size = MIN(arena->block_size * 2, LARGEST_BLOCK);
        g_ptr_array_add(arena->blocks, arena->next);
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

char *bk_arena_text(BkArena *arena, const char *text, size_t length) {
    char *copy = bk_arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *bk_arena_copy(BkArena *arena, const char *text) {
    return text ? bk_arena_text(arena, text, strlen(text)) : NULL;
}

char *bk_arena_printf(BkArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return bk_arena_copy(arena, text);
}

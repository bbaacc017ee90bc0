#include "base/lines.h"

#include <glib.h>
#include <string.h>

char **bk_split_lines(const char *text) {
    size_t length = strlen(text), slots = 2;
    for (size_t i = 0; i < length; i++)
        slots += text[i] == '\n';
    char **lines = g_malloc(slots * sizeof *lines + length + 1);
    char *line = memcpy(lines + slots, text, length + 1);
    const char *end = line + length;
    size_t count = 0;
    while (line < end) {
        lines[count++] = line;
        char *line_end = memchr(line, '\n', (size_t)(end - line));
        if (!line_end)
            break;
        *line_end = '\0';
        line = line_end + 1;
    }
    lines[count] = NULL;
    return lines;
}

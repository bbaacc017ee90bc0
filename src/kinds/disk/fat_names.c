/* 8.3 names in Shift-JIS, whose second bytes may look like letters or a backslash. */
#include "files/names.h"
#include "kinds/disk/disk.h"

enum { STEM_SIZE = 8, ENDING_SIZE = 3, STANDS_FOR_DELETED = 0x05 };

static void append_field(GString *name, const uint8_t *field, size_t size) {
    while (size && (field[size - 1] == ' ' || !field[size - 1]))
        size--;
    for (size_t i = 0; i < size; i++)
        g_string_append_c(name, field[i] ? (char)field[i] : ' ');
}

char *bk_fat_name_decode(const uint8_t *entry) {
    g_autoptr(GString) stored = g_string_new(NULL);
    append_field(stored, entry, STEM_SIZE);
    size_t stem = stored->len;
    append_field(g_string_append_c(stored, '.'), entry + STEM_SIZE, ENDING_SIZE);
    if (stored->len == stem + 1)
        g_string_truncate(stored, stem);
    if (entry[0] == STANDS_FOR_DELETED)
        stored->str[0] = (char)BK_FAT_DELETED;
    char *name = g_convert(stored->str, -1, "UTF-8", "CP932", NULL, NULL, NULL);
    return g_strdelimit(name ? name : bk_name_to_utf8(stored->str), "/\\", '_');
}

static const char *encode_field(const char *text, size_t length, uint8_t *field, size_t size) {
    g_autofree char *upper = g_ascii_strup(text, (gssize)length);
    for (const char *c = upper; *c; c++)
        if (g_ascii_iscntrl(*c) || strchr(" \"*+,./:;<=>?[\\]|", *c))
            return "a DOS name has no spaces, one dot at most, and none of \"*+,:;<=>?[]|";
    g_autofree char *stored = g_convert(upper, -1, "CP932", "UTF-8", NULL, NULL, NULL);
    if (!stored)
        return "it has characters that CP932 lacks";
    if (strlen(stored) > size)
        return "a DOS name has 8 bytes at most, and 3 after the dot";
    memset(field, ' ', size);
    for (size_t i = 0; stored[i]; i++)
        field[i] = (uint8_t)stored[i];
    return NULL;
}

const char *bk_fat_name_encode(const char *name, uint8_t *entry) {
    size_t stem = strcspn(name, ".");
    const char *ending = name + stem + (name[stem] == '.');
    const char *fault = stem ? encode_field(name, stem, entry, STEM_SIZE)
                             : "a DOS name has something before its dot";
    if (!fault && entry[0] == BK_FAT_DELETED)
        entry[0] = STANDS_FOR_DELETED;
    return fault ? fault : encode_field(ending, strlen(ending), entry + STEM_SIZE, ENDING_SIZE);
}

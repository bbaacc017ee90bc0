/* TF-A and TF-B: an enciphered table first, then members that are not packed. Neither has a
 * signature, so each is known by a table that makes sense. */
#include "kinds/archive/archive.h"

enum { COUNT_SIZE = 2, FIELDS_SIZE = 8, B_HEAD_SIZE = 6, MAX_A_NAME = 260, MAX_B_NAME = 255 };

typedef struct Layout {
    size_t name_size;  /* TF-A */
    bool ramped;       /* TF-B: the table has a second cipher */
    uint8_t mask_bits; /* always set in a member's key */
} Layout;

static const BkRamp a_ramp = {0x64, 0x64, 0x4D}, b_ramp = {0xC5, 0x83, 0x53};

static const Layout *layout_of(const BkArchive *archive) {
    return archive->format->layout;
}

static void mask(const BkArchive *archive, const BkMember *member, uint8_t *bytes, size_t size) {
    bk_xor_byte((uint8_t)(member->offset >> 1) | layout_of(archive)->mask_bits, bytes, size);
}

static bool a_probe(const BkArchiveFormat *format, BkSpan file) {
    size_t name_size = ((const Layout *)format->layout)->name_size, size = name_size + FIELDS_SIZE;
    if (file.size < COUNT_SIZE + size)
        return false;
    uint8_t record[MAX_A_NAME + FIELDS_SIZE];
    memcpy(record, file.data + COUNT_SIZE, size);
    bk_xor_ramp(a_ramp, record, size);
    uint64_t count = bk_load(file.data, COUNT_SIZE, BK_LITTLE);
    uint64_t offset = bk_load(record + name_size + 4, 4, BK_LITTLE),
             start = COUNT_SIZE + count * size;
    size_t length = strnlen((const char *)record, name_size), zeros = 0;
    for (size_t i = length; i < name_size; i++)
        zeros += record[i] == 0;
    bool padded = zeros >= 4 && length + zeros == name_size;
    return count && length && (offset == start || (offset > start && padded));
}

static const char *a_read(BkArchive *archive, BkSpan file) {
    size_t name_size = layout_of(archive)->name_size, size = name_size + FIELDS_SIZE;
    size_t table_size = bk_load(file.data, COUNT_SIZE, BK_LITTLE) * size;
    if (!bk_span_holds(file, COUNT_SIZE, table_size))
        return "the table runs past the end";
    bk_write_span(archive->table, bk_span_cut(file, COUNT_SIZE, table_size));
    bk_xor_ramp(a_ramp, archive->table->data, table_size);
    for (size_t at = 0; at < table_size; at += size) {
        const uint8_t *name = archive->table->data + at;
        BkMember *member =
            bk_archive_add(archive, (BkSpan){name, strnlen((const char *)name, name_size)});
        member->record = at + name_size;
        member->size = member->stored_size = bk_load(name + name_size, 4, BK_LITTLE);
        member->offset = bk_load(name + name_size + 4, 4, BK_LITTLE);
    }
    return NULL;
}

static const char *a_enter(BkArchive *archive, BkMember *member) {
    /* No second byte of a CP932 character is a slash. */
    g_autofree char *name = g_strdelimit(g_strdup(member->stored_name), "/", '\\');
    size_t name_size = layout_of(archive)->name_size;
    if (strlen(name) >= name_size)
        return bk_arena_printf(archive->arena, "it is longer than %zu bytes", name_size - 1);
    member->record = archive->table->len + name_size;
    bk_write_span(archive->table, bk_span_of_text(name));
    bk_write_fill(archive->table, 0, name_size - strlen(name) + FIELDS_SIZE);
    return NULL;
}

static size_t a_head_size(const BkArchive *archive) {
    return COUNT_SIZE + archive->table->len;
}

/* Copies the count and the table, with each member's fields, to their places in `head`. */
static void fill_head(const BkArchive *archive, uint8_t *head, uint8_t *table, size_t size_at,
                      size_t offset_at) {
    bk_store(head, COUNT_SIZE, BK_LITTLE, archive->members->len);
    memcpy(table, archive->table->data, archive->table->len);
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        bk_store(table + member->record + size_at, 4, BK_LITTLE, member->size);
        bk_store(table + member->record + offset_at, 4, BK_LITTLE, member->offset);
    }
}

static void a_write(BkArchive *archive, uint8_t *head, [[maybe_unused]] GByteArray *tail) {
    fill_head(archive, head, head + COUNT_SIZE, 0, 4);
    bk_xor_ramp(a_ramp, head + COUNT_SIZE, archive->table->len);
}

/* `size` may be less than the table's. */
static void b_cipher(const Layout *layout, size_t table_size, uint8_t *bytes, size_t size) {
    bk_xor_twister((uint32_t)table_size + B_HEAD_SIZE, bytes, size);
    if (layout->ramped)
        bk_xor_ramp(b_ramp, bytes, size);
}

/* Whether the records fill the table exactly, and no member lies in it. */
static bool b_probe(const BkArchiveFormat *format, BkSpan file) {
    BkReader reader = {file};
    uint64_t count = bk_read_uint(&reader, COUNT_SIZE, BK_LITTLE),
             size = bk_read_uint(&reader, 4, BK_LITTLE);
    if (!count || size <= count * (FIELDS_SIZE + 1) ||
        size > count * (FIELDS_SIZE + 1 + MAX_B_NAME) || size > bk_reader_left(&reader))
        return false;
    g_autofree uint8_t *table = g_memdup2(file.data + B_HEAD_SIZE, size);
    b_cipher(format->layout, size, table, size);
    reader = (BkReader){{table, size}};
    bool inside = bk_load(table, 4, BK_LITTLE) - (B_HEAD_SIZE + size) <= file.size;
    for (uint64_t i = 0; i < count; i++) {
        bk_read_span(&reader, FIELDS_SIZE);
        bk_read_span(&reader, bk_read_uint(&reader, 1, BK_LITTLE));
    }
    return inside && !reader.overrun && reader.position == size;
}

static const char *b_read(BkArchive *archive, BkSpan file) {
    size_t size = bk_load(file.data + COUNT_SIZE, 4, BK_LITTLE);
    bk_write_span(archive->table, bk_span_cut(file, B_HEAD_SIZE, size));
    b_cipher(layout_of(archive), size, archive->table->data, size);
    for (size_t at = 0; at < size;) {
        const uint8_t *record = archive->table->data + at;
        BkMember *member =
            bk_archive_add(archive, (BkSpan){record + FIELDS_SIZE + 1, record[FIELDS_SIZE]});
        member->record = at;
        member->offset = bk_load(record, 4, BK_LITTLE);
        member->size = member->stored_size = bk_load(record + 4, 4, BK_LITTLE);
        at += FIELDS_SIZE + 1 + (size_t)record[FIELDS_SIZE];
    }
    return NULL;
}

static const char *b_enter(BkArchive *archive, BkMember *member) {
    BkSpan name = bk_span_of_text(member->stored_name);
    member->record = archive->table->len;
    bk_write_fill(archive->table, 0, FIELDS_SIZE);
    bk_write_uint(archive->table, 1, BK_LITTLE, name.size);
    bk_write_span(archive->table, name);
    return name.size > MAX_B_NAME ? "it is longer than 255 bytes" : NULL;
}

static size_t b_head_size(const BkArchive *archive) {
    return B_HEAD_SIZE + archive->table->len;
}

static void b_write(BkArchive *archive, uint8_t *head, [[maybe_unused]] GByteArray *tail) {
    size_t size = archive->table->len;
    fill_head(archive, head, head + B_HEAD_SIZE, 4, 0);
    bk_store(head + COUNT_SIZE, 4, BK_LITTLE, size);
    b_cipher(layout_of(archive), size, head + B_HEAD_SIZE, size);
}

#define LIMITS .max_size = INT32_MAX, .max_member_size = INT32_MAX, .max_members = UINT16_MAX
#define TF_A                                                                              \
    LIMITS, .probe = a_probe, .read = a_read, .enter = a_enter, .head_size = a_head_size, \
        .write = a_write
#define TF_B                                                                              \
    LIMITS, .probe = b_probe, .read = b_read, .enter = b_enter, .head_size = b_head_size, \
        .write = b_write

static const Layout short_names = {.name_size = 100},
                    long_names = {.name_size = MAX_A_NAME, .mask_bits = 0x08},
                    ramped = {.ramped = true, .mask_bits = 0x23}, plain = {.mask_bits = 0x23};

const BkArchiveFormat bk_format_tf_a = {"tf-a", &short_names, TF_A};
const BkArchiveFormat bk_format_tf_a_long = {"tf-a-long", &long_names, TF_A, .mask = mask};
const BkArchiveFormat bk_format_tf_b = {"tf-b", &ramped, TF_B, .mask = mask};
const BkArchiveFormat bk_format_tf_b_plain = {"tf-b-plain", &plain, TF_B, .mask = mask};

/* CGA: members, a table of hashes and a footer, each enciphered by its own size and offset. */
#include "kinds/archive/archive.h"

enum { RECORD_SIZE = 24, FOOTER_SIZE = 32, FOOTER_FIELDS = 20 };

static void cipher(uint64_t offset, uint64_t whole_size, uint8_t *bytes, size_t size) {
    bk_xor_minstd((uint32_t)(whole_size ^ offset), bytes, size);
}

static void read_footer(BkSpan file, uint8_t footer[FOOTER_SIZE]) {
    memcpy(footer, file.data + file.size - FOOTER_SIZE, FOOTER_SIZE);
    cipher(file.size - FOOTER_SIZE, FOOTER_SIZE, footer, FOOTER_SIZE);
}

static bool probe([[maybe_unused]] const BkArchiveFormat *format, BkSpan file) {
    uint8_t footer[FOOTER_SIZE];
    if (file.size < FOOTER_SIZE)
        return false;
    read_footer(file, footer);
    return bk_load(footer + FOOTER_FIELDS, 4, BK_LITTLE) == RECORD_SIZE &&
           bk_load(footer + FOOTER_FIELDS + 8, 4, BK_LITTLE) == FOOTER_SIZE;
}

static const char *read_table(BkArchive *archive, BkSpan file) {
    uint8_t footer[FOOTER_SIZE];
    read_footer(file, footer);
    uint64_t count = bk_load(footer + FOOTER_FIELDS + 4, 4, BK_LITTLE), size = count * RECORD_SIZE;
    if (count > BK_MAX_MEMBERS || size > file.size - FOOTER_SIZE)
        return "the table is larger than the file";
    archive->data_end = file.size - FOOTER_SIZE - size;
    g_autofree uint8_t *table = g_memdup2(file.data + archive->data_end, size);
    cipher(archive->data_end, size, table, size);
    for (size_t at = 0; at < size; at += RECORD_SIZE) {
        BkMember *member = bk_archive_add(archive, (BkSpan){});
        member->hash = bk_load(table + at, 8, BK_LITTLE);
        member->offset = bk_load(table + at + 8, 8, BK_LITTLE);
        member->size = member->stored_size = bk_load(table + at + 16, 8, BK_LITTLE);
    }
    return NULL;
}

static void mask([[maybe_unused]] const BkArchive *archive, const BkMember *member, uint8_t *bytes,
                 size_t size) {
    cipher(member->offset, member->stored_size, bytes, size);
}

static const char *enter(BkArchive *archive, BkMember *member) {
    if (!bk_archive_parse_hash(member->name, &member->hash))
        member->hash = bk_name_hash(archive->hashing, member->stored_name);
    for (const BkMember *other = bk_archive_member(archive, 0); other < member; other++)
        if (other->hash == member->hash)
            return bk_arena_printf(archive->arena, "it has the same hash as %s", other->name);
    return NULL;
}

static size_t head_size([[maybe_unused]] const BkArchive *archive) {
    return 0;
}

static void write_table(BkArchive *archive, [[maybe_unused]] uint8_t *head, GByteArray *tail) {
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        bk_write_uint(tail, 8, BK_LITTLE, member->hash);
        bk_write_uint(tail, 8, BK_LITTLE, member->offset);
        bk_write_uint(tail, 8, BK_LITTLE, member->size);
    }
    cipher(archive->data_end, tail->len, tail->data, tail->len);
    uint8_t footer[FOOTER_SIZE] = {};
    if (archive->data)
        read_footer(bk_data_span(archive->data), footer);
    bk_store(footer + FOOTER_FIELDS, 4, BK_LITTLE, RECORD_SIZE);
    bk_store(footer + FOOTER_FIELDS + 4, 4, BK_LITTLE, archive->members->len);
    bk_store(footer + FOOTER_FIELDS + 8, 4, BK_LITTLE, FOOTER_SIZE);
    cipher(archive->data_end + tail->len, FOOTER_SIZE, footer, FOOTER_SIZE);
    bk_write_span(tail, (BkSpan){footer, FOOTER_SIZE});
}

/* The cipher is known only for seeds below 2^31. */
const BkArchiveFormat bk_format_cga = {
    .name = "cga",
    .has_keys = true,
    .max_size = INT32_MAX,
    .max_member_size = INT32_MAX,
    .max_members = BK_MAX_MEMBERS,
    .probe = probe,
    .read = read_table,
    .mask = mask,
    .enter = enter,
    .head_size = head_size,
    .write = write_table,
};

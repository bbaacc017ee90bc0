/* The packfiles of the PC-98 games: 32-byte records, then XORed members that may be run-length
 * coded. Layout A has one key, which only the game knows; B has a header, and keys in its table. */
#include "codec/runs.h"
#include "kinds/archive/archive.h"

enum { STORED = 0xF388, RUN_LENGTH = 0x9595 };
enum { RECORD_SIZE = 32, KEY_AT = 2, NAME_AT = 3, NAME_SIZE = 13, FIELDS_AT = 16 };
enum {
    B_HEAD_SIZE = 16,
    B_COUNT_AT = 4,
    B_KEY_AT = 6,
    NEW_TABLE_KEY = 0x12,
    NEW_MEMBER_KEY = 0x34
};

static bool is_b(const BkArchive *archive) {
    return archive->format == &bk_format_pc98_b;
}

static size_t size_width(const BkArchive *archive) {
    return is_b(archive) ? 2 : 4;
}

static bool is_record(const uint8_t *record) {
    uint64_t type = bk_load(record, 2, BK_LITTLE);
    return (type == STORED || type == RUN_LENGTH) && record[NAME_AT] &&
           memchr(record + NAME_AT, 0, NAME_SIZE);
}

static void run_cipher(uint8_t key, uint8_t *bytes, size_t size, bool decipher) {
    for (size_t i = 0; i < size; i++) {
        uint8_t plain = decipher ? bytes[i] ^ key : bytes[i];
        bytes[i] ^= key;
        key -= plain;
    }
}

static uint64_t a_table_size(BkSpan file) {
    return bk_load(file.data + FIELDS_AT + 8, 4, BK_LITTLE);
}

static bool a_probe([[maybe_unused]] const BkArchiveFormat *format, BkSpan file) {
    return file.size >= RECORD_SIZE && is_record(file.data) &&
           a_table_size(file) % RECORD_SIZE == 0 && a_table_size(file) > RECORD_SIZE &&
           a_table_size(file) <= UINT16_MAX;
}

static bool b_probe([[maybe_unused]] const BkArchiveFormat *format, BkSpan file) {
    uint8_t record[RECORD_SIZE];
    if (file.size < B_HEAD_SIZE + RECORD_SIZE)
        return false;
    uint64_t size = bk_load(file.data, 2, BK_LITTLE);
    memcpy(record, file.data + B_HEAD_SIZE, RECORD_SIZE);
    run_cipher(file.data[B_KEY_AT], record, RECORD_SIZE, true);
    return size % RECORD_SIZE == 0 && size > RECORD_SIZE && is_record(record);
}

static void invert(uint8_t *name, size_t length) {
    bk_xor_byte(0xFF, name, length);
}

static void add_member(BkArchive *archive, size_t at) {
    const uint8_t *record = archive->table->data + at;
    uint8_t name[NAME_SIZE];
    size_t length = strlen((const char *)record + NAME_AT), width = size_width(archive);
    memcpy(name, record + NAME_AT, NAME_SIZE);
    invert(name, is_b(archive) ? 0 : length);
    BkMember *member = bk_archive_add(archive, (BkSpan){name, length});
    member->record = at;
    member->packed = bk_load(record, 2, BK_LITTLE) == RUN_LENGTH;
    member->stored_size = bk_load(record + FIELDS_AT, width, BK_LITTLE);
    member->size = bk_load(record + FIELDS_AT + width, width, BK_LITTLE);
    member->offset = bk_load(record + FIELDS_AT + 2 * width, 4, BK_LITTLE);
}

static const char *read_table(BkArchive *archive, BkSpan file) {
    size_t start = is_b(archive) ? B_HEAD_SIZE : 0;
    size_t size = is_b(archive) ? bk_load(file.data, 2, BK_LITTLE) : a_table_size(file);
    if (!bk_span_holds(file, start, size))
        return "the table runs past the end";
    bk_write_span(archive->table, bk_span_cut(file, start, size));
    if (is_b(archive))
        run_cipher(file.data[B_KEY_AT], archive->table->data, size, true);
    for (size_t at = 0; at < size; at += RECORD_SIZE) {
        if (bk_load(archive->table->data + at, 2, BK_LITTLE) == 0)
            return NULL;
        if (!is_record(archive->table->data + at))
            break;
        add_member(archive, at);
    }
    return "a record is neither a member nor the end";
}

static BkData *masked(const BkPacking *packing, BkData *data) {
    const BkArchive *archive = packing->archive;
    BkSpan span = bk_data_span(data);
    uint8_t *bytes = g_memdup2(span.data, span.size);
    bk_xor_byte(is_b(archive) ? archive->table->data[packing->member.record + KEY_AT]
                              : (uint8_t)bk_yaml_int(packing->variant->spec, "xor", 0),
                bytes, span.size);
    return bk_data_take(bytes, span.size);
}

static BkData *unpack(BkPacking *packing, BkData *stored) {
    const BkMember *member = &packing->member;
    g_autoptr(BkData) clear = masked(packing, stored);
    packing->fault = "does not unpack to its stated size";
    if (member->packed)
        return bk_runs_unpack(bk_data_span(clear), member->size);
    return member->size == member->stored_size ? g_steal_pointer(&clear) : NULL;
}

static BkData *pack(BkPacking *packing, BkData *contents) {
    g_autoptr(BkData) packed = bk_runs_pack(bk_data_span(contents));
    packing->member.packed = bk_data_size(packed) < bk_data_size(contents);
    return masked(packing, packing->member.packed ? packed : contents);
}

/* The table always ends with a blank record, which the new member takes over. */
static const char *enter(BkArchive *archive, BkMember *member) {
    if (!g_regex_match_simple("^[^./]{1,8}(\\.[^./]{1,3})?$", member->stored_name, G_REGEX_RAW, 0))
        return "it is not of the form 8.3, without folders";
    bk_write_fill(archive->table, 0, archive->table->len ? RECORD_SIZE : 2 * RECORD_SIZE);
    member->record = archive->table->len - 2 * RECORD_SIZE;
    uint8_t *record = archive->table->data + member->record;
    size_t length = g_strlcpy((char *)record + NAME_AT, member->stored_name, NAME_SIZE);
    invert(record + NAME_AT, is_b(archive) ? 0 : length);
    record[KEY_AT] = is_b(archive) ? NEW_MEMBER_KEY : 0;
    return NULL;
}

static size_t head_size(const BkArchive *archive) {
    return (is_b(archive) ? B_HEAD_SIZE : 0) + (size_t)archive->table->len;
}

static void write_table(BkArchive *archive, uint8_t *head, [[maybe_unused]] GByteArray *tail) {
    uint8_t *table = head + (is_b(archive) ? B_HEAD_SIZE : 0);
    size_t width = size_width(archive);
    memcpy(table, archive->table->data, archive->table->len);
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        uint8_t *record = table + member->record;
        bk_store(record, 2, BK_LITTLE, member->packed ? RUN_LENGTH : STORED);
        bk_store(record + FIELDS_AT, width, BK_LITTLE, member->stored_size);
        bk_store(record + FIELDS_AT + width, width, BK_LITTLE, member->size);
        bk_store(record + FIELDS_AT + 2 * width, 4, BK_LITTLE, member->offset);
    }
    if (is_b(archive) && !archive->data) {
        bk_store(head, 2, BK_LITTLE, archive->table->len);
        bk_store(head + 2, 2, BK_LITTLE, 2); /* what thdat writes; the games ignore it */
        bk_store(head + B_COUNT_AT, 2, BK_LITTLE, archive->members->len);
        head[B_KEY_AT] = NEW_TABLE_KEY;
    }
    if (is_b(archive))
        run_cipher(head[B_KEY_AT], table, archive->table->len, false);
}

#define PACKFILE                                                                            \
    .max_size = INT32_MAX, .max_members = UINT16_MAX / RECORD_SIZE - 1, .read = read_table, \
    .unpack = unpack, .pack = pack, .enter = enter, .head_size = head_size, .write = write_table

const BkArchiveFormat bk_format_pc98_a = {"pc98-a", PACKFILE, .has_keys = true,
                                          .max_member_size = INT32_MAX, .probe = a_probe};
const BkArchiveFormat bk_format_pc98_b = {"pc98-b", PACKFILE, .max_member_size = UINT16_MAX,
                                          .probe = b_probe};

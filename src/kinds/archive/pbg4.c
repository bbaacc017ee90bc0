/* PBG4 and its enciphered heirs, PBGZ and THA1: a 16-byte header, the members, a packed table. */
#include "codec/lzss.h"
#include "kinds/archive/archive.h"

enum { HEAD_SIZE = 16, MAGIC_SIZE = 4, FIELDS_SIZE = 12, MAX_TABLE_SIZE = 64 << 20 };

typedef enum Field { COUNT, TABLE_OFFSET, TABLE_SIZE, STORED_TABLE_SIZE, FIELD_COUNT } Field;

typedef struct Layout {
    const char *magic;
    Field fields[3];
    uint32_t biases[3];
    size_t clear_bytes;  /* of the header */
    size_t table_limit;  /* how much of the table is enciphered */
    size_t name_padding; /* a name and its zeros are a multiple of this */
} Layout;

static const Layout pbg4 = {"PBG4", {COUNT, TABLE_OFFSET, TABLE_SIZE}, {}, HEAD_SIZE, 0, 1};
static const Layout pbgz = {
    "PBGZ", {COUNT, TABLE_OFFSET, TABLE_SIZE}, {123456, 345678, 567891}, MAGIC_SIZE, 0x400, 1};
static const Layout tha1 = {
    "THA1", {TABLE_SIZE, STORED_TABLE_SIZE, COUNT}, {123456789, 987654321, 135792468}, 0, INT32_MAX,
    4};

static BkBlockCipher header_cipher(const Layout *layout) {
    size_t size = HEAD_SIZE - layout->clear_bytes;
    return (BkBlockCipher){0x1B, 0x37, MAX(size, 1), size};
}

static BkBlockCipher table_cipher(const Layout *layout) {
    return (BkBlockCipher){0x3E, 0x9B, 0x80, layout->table_limit};
}

static void read_header(const Layout *layout, BkSpan file, uint8_t header[HEAD_SIZE]) {
    memcpy(header, file.data, HEAD_SIZE);
    bk_block_decipher(header_cipher(layout), header + layout->clear_bytes,
                      HEAD_SIZE - layout->clear_bytes);
}

static bool probe(const BkArchiveFormat *format, BkSpan file) {
    const Layout *layout = format->layout;
    uint8_t header[HEAD_SIZE];
    if (file.size < HEAD_SIZE)
        return false;
    read_header(layout, file, header);
    return memcmp(header, layout->magic, MAGIC_SIZE) == 0;
}

static size_t padded_size(const Layout *layout, size_t name_length) {
    return (name_length / layout->name_padding + 1) * layout->name_padding;
}

static const char *read_records(BkArchive *archive, uint64_t count) {
    BkReader reader = {bk_span_of(archive->table)};
    for (uint64_t i = 0; i < count; i++) {
        size_t left = bk_reader_left(&reader);
        const uint8_t *name = left ? reader.span.data + reader.position : NULL;
        size_t length = left ? strnlen((const char *)name, left) : 0;
        bk_read_span(&reader, padded_size(archive->format->layout, length));
        size_t record = reader.position;
        BkSpan fields = bk_read_span(&reader, FIELDS_SIZE);
        if (reader.overrun)
            return "the table has too few records";
        BkMember *member = bk_archive_add(archive, (BkSpan){name, length});
        member->record = record;
        member->offset = bk_load(fields.data, 4, BK_LITTLE);
        member->size = bk_load(fields.data + 4, 4, BK_LITTLE);
        if (member->offset < HEAD_SIZE)
            return "a member lies in the header";
    }
    return NULL;
}

static const char *read_table(BkArchive *archive, BkSpan file) {
    const Layout *layout = archive->format->layout;
    uint8_t header[HEAD_SIZE];
    read_header(layout, file, header);
    uint64_t values[FIELD_COUNT] = {};
    for (size_t i = 0; i < 3; i++)
        values[layout->fields[i]] =
            (uint32_t)(bk_load(header + MAGIC_SIZE + 4 * i, 4, BK_LITTLE) - layout->biases[i]);
    archive->data_end =
        layout == &tha1 ? file.size - values[STORED_TABLE_SIZE] : values[TABLE_OFFSET];
    if (archive->data_end > file.size || archive->data_end < HEAD_SIZE)
        return "the table lies outside the file";
    size_t stored_size = file.size - archive->data_end;
    if (values[COUNT] > BK_MAX_MEMBERS || MAX(values[TABLE_SIZE], stored_size) > MAX_TABLE_SIZE)
        return "the table is impossibly large";
    g_autofree uint8_t *stored = g_memdup2(file.data + archive->data_end, stored_size);
    bk_block_decipher(table_cipher(layout), stored, stored_size);
    g_autoptr(BkData) table = bk_lzss_unpack((BkSpan){stored, stored_size}, values[TABLE_SIZE]);
    if (!table)
        return "the table does not unpack to its stated size";
    bk_write_span(archive->table, bk_data_span(table));
    return read_records(archive, values[COUNT]);
}

static const char *enter(BkArchive *archive, BkMember *member) {
    BkSpan name = bk_span_of_text(member->stored_name);
    bk_write_span(archive->table, name);
    bk_write_fill(archive->table, 0, padded_size(archive->format->layout, name.size) - name.size);
    member->record = archive->table->len;
    bk_write_fill(archive->table, 0, FIELDS_SIZE);
    return NULL;
}

static size_t head_size([[maybe_unused]] const BkArchive *archive) {
    return HEAD_SIZE;
}

/* A PBGZ member may start with "edz" and a letter, which picks its cipher. */
#define TAG "edz"
static const char letters[BK_CIPHER_ROWS] = {'M', 'T', 'A', 'J', 'E', 'W', '-', '*'};
static const char *const extensions[] = {".msg", ".txt", ".anm", ".jpg", ".ecl", ".wav"};
enum { TAG_SIZE = 4, OTHER_ROW = 6 };
enum { TAG_BYTES, ROW }; /* in BkMember.extra */

static void write_table(BkArchive *archive, uint8_t *head, GByteArray *tail) {
    const Layout *layout = archive->format->layout;
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        uint8_t *record = archive->table->data + member->record;
        bk_store(record, 4, BK_LITTLE, member->offset);
        bk_store(record + 4, 4, BK_LITTLE, member->size + member->extra[TAG_BYTES]);
    }
    g_autoptr(BkData) packed = bk_lzss_pack(bk_span_of(archive->table));
    bk_write_span(tail, bk_data_span(packed));
    bk_block_encipher(table_cipher(layout), tail->data, tail->len);
    const uint64_t values[] = {archive->members->len, archive->data_end, archive->table->len,
                               tail->len};
    memcpy(head, layout->magic, MAGIC_SIZE);
    for (size_t i = 0; i < 3; i++)
        bk_store(head + MAGIC_SIZE + 4 * i, 4, BK_LITTLE,
                 values[layout->fields[i]] + layout->biases[i]);
    bk_block_encipher(header_cipher(layout), head + layout->clear_bytes,
                      HEAD_SIZE - layout->clear_bytes);
}

static BkData *unpack_span(BkPacking *packing, BkSpan stored) {
    packing->fault = "does not unpack to its stated size";
    return bk_lzss_unpack(stored, packing->member.size + packing->member.extra[TAG_BYTES]);
}

static BkData *pbg4_unpack(BkPacking *packing, BkData *stored) {
    return unpack_span(packing, bk_data_span(stored));
}

static BkData *pbg4_pack([[maybe_unused]] BkPacking *packing, BkData *contents) {
    return bk_lzss_pack(bk_data_span(contents));
}

static const char *tag_letter(BkSpan start) {
    return start.size >= TAG_SIZE && bk_span_starts(start, bk_span_of_text(TAG))
               ? memchr(letters, start.data[TAG_SIZE - 1], sizeof letters)
               : NULL;
}

static const char *pbgz_read(BkArchive *archive, BkSpan file) {
    const char *fault = read_table(archive, file);
    for (guint i = 0; i < archive->members->len && !fault; i++) {
        BkMember *member = bk_archive_member(archive, i);
        uint8_t start[TAG_SIZE];
        if (member->size < TAG_SIZE || member->offset > file.size ||
            !bk_lzss_peek(bk_span_cut(file, member->offset, file.size - member->offset), start,
                          TAG_SIZE))
            continue;
        const char *letter = tag_letter((BkSpan){start, TAG_SIZE});
        member->extra[ROW] = letter ? (uint32_t)(letter - letters) : 0;
        member->size -= member->extra[TAG_BYTES] = letter ? TAG_SIZE : 0;
    }
    return fault;
}

static const char *pbgz_enter(BkArchive *archive, BkMember *member) {
    g_autofree char *lower = g_ascii_strdown(member->name, -1);
    member->extra[TAG_BYTES] = TAG_SIZE;
    while (member->extra[ROW] < OTHER_ROW &&
           !g_str_has_suffix(lower, extensions[member->extra[ROW]]))
        member->extra[ROW]++;
    return enter(archive, member);
}

/* Only the start is enciphered, so only that is copied. */
static BkData *with_cipher(void (*run)(BkBlockCipher, uint8_t *, size_t), BkBlockCipher cipher,
                           BkData *data) {
    BkSpan span = bk_data_span(data);
    size_t reach = MIN(span.size, cipher.limit + cipher.block);
    uint8_t *start = g_memdup2(span.data, reach);
    run(cipher, start, span.size);
    g_autoptr(BkData) changed = bk_data_take(start, reach);
    g_autoptr(BkData) rest = bk_data_slice(data, reach, span.size - reach);
    return bk_data_join((BkData *[]){changed, rest}, 2);
}

static BkData *pbgz_unpack(BkPacking *packing, BkData *stored) {
    const BkMember *member = &packing->member;
    g_autoptr(BkData) tagged = pbg4_unpack(packing, stored);
    if (!tagged || !member->extra[TAG_BYTES])
        return g_steal_pointer(&tagged);
    g_autoptr(BkData) body = bk_data_slice(tagged, TAG_SIZE, member->size);
    return with_cipher(bk_block_decipher, packing->variant->ciphers[member->extra[ROW]], body);
}

static BkData *pbgz_pack(BkPacking *packing, BkData *contents) {
    BkMember *member = &packing->member;
    if (!member->extra[TAG_BYTES] && !tag_letter(bk_data_span(contents)))
        return pbg4_pack(packing, contents);
    if (!member->extra[TAG_BYTES])
        member->extra[ROW] = OTHER_ROW;
    member->extra[TAG_BYTES] = TAG_SIZE;
    g_autoptr(BkData) tag =
        bk_data_take(g_strdup_printf(TAG "%c", letters[member->extra[ROW]]), TAG_SIZE);
    g_autoptr(BkData) body =
        with_cipher(bk_block_encipher, packing->variant->ciphers[member->extra[ROW]], contents);
    g_autoptr(BkData) tagged = bk_data_join((BkData *[]){tag, body}, 2);
    return pbg4_pack(packing, tagged);
}

static const char *tha1_read(BkArchive *archive, BkSpan file) {
    const char *fault = read_table(archive, file);
    for (guint i = 0; i < archive->members->len; i++) {
        BkMember *member = bk_archive_member(archive, i);
        uint64_t end = i + 1 < archive->members->len ? member[1].offset : archive->data_end;
        member->packed = end - member->offset != member->size;
    }
    return fault;
}

static BkBlockCipher tha1_cipher(const BkPacking *packing) {
    size_t sum = 0;
    for (const char *c = packing->member.stored_name; *c; c++)
        sum += (uint8_t)*c;
    return packing->variant->ciphers[sum % BK_CIPHER_ROWS];
}

static BkData *tha1_unpack(BkPacking *packing, BkData *stored) {
    g_autoptr(BkData) clear = with_cipher(bk_block_decipher, tha1_cipher(packing), stored);
    return packing->member.packed ? pbg4_unpack(packing, clear) : g_steal_pointer(&clear);
}

/* Equal sizes mean "not packed", so packing must make it strictly smaller. */
static BkData *tha1_pack(BkPacking *packing, BkData *contents) {
    g_autoptr(BkData) packed = pbg4_pack(packing, contents);
    bool smaller = bk_data_size(packed) < bk_data_size(contents);
    return with_cipher(bk_block_encipher, tha1_cipher(packing), smaller ? packed : contents);
}

#define FAMILY                                                                              \
    .sized_by_order = true, .max_size = INT32_MAX, .max_member_size = INT32_MAX - TAG_SIZE, \
    .max_members = BK_MAX_MEMBERS, .probe = probe, .head_size = head_size, .write = write_table

const BkArchiveFormat bk_format_pbg4 = {
    "pbg4",        &pbg4, FAMILY, .read = read_table, .unpack = pbg4_unpack, .pack = pbg4_pack,
    .enter = enter};

const BkArchiveFormat bk_format_pbgz = {"pbgz",
                                        &pbgz,
                                        FAMILY,
                                        .has_keys = true,
                                        .read = pbgz_read,
                                        .unpack = pbgz_unpack,
                                        .pack = pbgz_pack,
                                        .enter = pbgz_enter};

const BkArchiveFormat bk_format_tha1 = {"tha1",
                                        &tha1,
                                        FAMILY,
                                        .has_keys = true,
                                        .read = tha1_read,
                                        .unpack = tha1_unpack,
                                        .pack = tha1_pack,
                                        .enter = enter};

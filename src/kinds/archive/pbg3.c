/* PBG3: LZSS members with checksums, and a header and table that are bit streams. */
#include "codec/lzss.h"
#include "kinds/archive/archive.h"

enum { MAGIC_SIZE = 4, HEAD_SIZE = 13, MAX_NAME = 255 };
enum { UNKNOWN_A, UNKNOWN_B, CHECKSUM }; /* in BkMember.extra */

typedef struct BitReader {
    BkSpan span;
    uint64_t bit;
} BitReader;

typedef struct BitWriter {
    GByteArray *out;
    uint64_t bit;
} BitWriter;

static bool overran(const BitReader *reader) {
    return reader->bit > (uint64_t)reader->span.size * 8;
}

static uint32_t read_bits(BitReader *reader, uint32_t count) {
    uint32_t value = 0;
    for (; count; count--, reader->bit++) {
        uint32_t byte =
            reader->bit / 8 < reader->span.size ? reader->span.data[reader->bit / 8] : 0;
        value = value << 1 | ((byte >> (7 - reader->bit % 8)) & 1);
    }
    return value;
}

static uint32_t read_number(BitReader *reader) {
    return read_bits(reader, 8 * (read_bits(reader, 2) + 1));
}

static void write_bits(BitWriter *writer, uint64_t value, uint32_t count) {
    for (; count--; writer->bit++) {
        if (writer->bit % 8 == 0)
            bk_write_fill(writer->out, 0, 1);
        writer->out->data[writer->out->len - 1] |=
            (uint8_t)(((value >> count) & 1) << (7 - writer->bit % 8));
    }
}

static void write_number(BitWriter *writer, uint64_t value) {
    uint32_t bytes = (g_bit_storage((uint32_t)value) + 7) / 8;
    write_bits(writer, bytes - 1, 2);
    write_bits(writer, value, 8 * bytes);
}

static bool probe([[maybe_unused]] const BkArchiveFormat *format, BkSpan file) {
    return bk_span_starts(file, bk_span_of_text("PBG3"));
}

static const char *read_record(BkArchive *archive, BitReader *reader) {
    uint32_t fields[5];
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        fields[i] = read_number(reader);
    uint8_t name[MAX_NAME + 1];
    size_t length = 0;
    while ((name[length] = (uint8_t)read_bits(reader, 8)))
        if (++length > MAX_NAME)
            return "a name has no end";
    BkMember *member = bk_archive_add(archive, (BkSpan){name, length});
    memcpy(member->extra, fields, 3 * sizeof *fields);
    member->offset = fields[3];
    member->size = fields[4];
    member->packed = true;
    return overran(reader) ? "the table runs past the end" : NULL;
}

static const char *read_table(BkArchive *archive, BkSpan file) {
    BitReader reader = {file, 8 * MAGIC_SIZE};
    uint32_t count = read_number(&reader);
    archive->data_end = read_number(&reader);
    if (overran(&reader) || archive->data_end > file.size || count > BK_MAX_MEMBERS)
        return "the table lies past the end";
    reader.bit = 8 * archive->data_end;
    const char *fault = NULL;
    for (uint32_t i = 0; i < count && !fault; i++)
        fault = read_record(archive, &reader);
    return fault;
}

static uint32_t checksum(BkSpan stored) {
    uint32_t sum = 0;
    size_t i = 0;
    for (; i + 64 <= stored.size; i += 64) /* a fixed count, which the compiler vectorises */
        for (size_t lane = 0; lane < 64; lane++)
            sum += stored.data[i + lane];
    for (; i < stored.size; i++)
        sum += stored.data[i];
    return sum;
}

static BkData *unpack(BkPacking *packing, BkData *stored) {
    bool sound = checksum(bk_data_span(stored)) == packing->member.extra[CHECKSUM];
    packing->fault = sound ? "does not unpack to its stated size" : "has the wrong checksum";
    return sound ? bk_lzss_unpack(bk_data_span(stored), packing->member.size) : NULL;
}

static BkData *pack(BkPacking *packing, BkData *contents) {
    BkData *stored = bk_lzss_pack(bk_data_span(contents));
    packing->member.extra[CHECKSUM] = checksum(bk_data_span(stored));
    return stored;
}

static const char *enter([[maybe_unused]] BkArchive *archive, BkMember *member) {
    return strlen(member->stored_name) > MAX_NAME ? "it is longer than 255 bytes" : NULL;
}

static size_t head_size([[maybe_unused]] const BkArchive *archive) {
    return HEAD_SIZE;
}

static void write_table(BkArchive *archive, uint8_t *head, GByteArray *tail) {
    g_autoptr(GByteArray) header = g_byte_array_new();
    bk_write_span(header, bk_span_of_text("PBG3"));
    BitWriter writer = {header, 0};
    write_number(&writer, archive->members->len);
    write_number(&writer, archive->data_end);
    bk_write_fill(header, 0, HEAD_SIZE - header->len);
    memcpy(head, header->data, HEAD_SIZE);
    writer = (BitWriter){tail, 0};
    for (guint i = 0; i < archive->members->len; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        for (size_t field = UNKNOWN_A; field <= CHECKSUM; field++)
            write_number(&writer, member->extra[field]);
        write_number(&writer, member->offset);
        write_number(&writer, member->size);
        for (size_t c = 0; c <= strlen(member->stored_name); c++)
            write_bits(&writer, (uint8_t)member->stored_name[c], 8);
    }
}

const BkArchiveFormat bk_format_pbg3 = {
    .name = "pbg3",
    .sized_by_order = true,
    .max_size = INT32_MAX,
    .max_member_size = INT32_MAX,
    .max_members = BK_MAX_MEMBERS,
    .probe = probe,
    .read = read_table,
    .unpack = unpack,
    .pack = pack,
    .enter = enter,
    .head_size = head_size,
    .write = write_table,
};

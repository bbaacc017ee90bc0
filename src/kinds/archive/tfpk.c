/* TFPK: a table of signed blocks, and members with a key each. Without the private key it can only
 * be read. */
#include "kinds/archive/archive.h"

enum { HEAD_SIZE = 5, PAYLOAD_SIZE = 32, BLOCKS_PER_MEMBER = 3, KEY_SIZE = 16 };

typedef struct Blocks {
    BkReader reader;
    GByteArray *modulus; /* empty if the blocks are in the clear */
} Blocks;

static bool probe([[maybe_unused]] const BkArchiveFormat *format, BkSpan file) {
    return file.size >= HEAD_SIZE && bk_span_starts(file, bk_span_of_text("TFPK"));
}

static bool is_padded(const uint8_t *block, bool is_signed) {
    uint8_t wanted[PAYLOAD_SIZE] = {0, is_signed};
    memset(wanted + 2, is_signed ? 0xFF : 0, PAYLOAD_SIZE - 3);
    return memcmp(block + (is_signed ? 0 : PAYLOAD_SIZE), wanted, PAYLOAD_SIZE) == 0;
}

/* Owned: the payloads of the next blocks, or NULL if one is missing or wrongly padded. */
static uint8_t *read_payloads(Blocks *blocks, uint64_t count) {
    BkSpan stored = bk_read_span(&blocks->reader, count * BK_RSA_BYTES);
    bool is_signed = blocks->modulus->len > 0;
    if (blocks->reader.overrun)
        return NULL;
    g_autofree uint8_t *clear = g_malloc(stored.size + 1);
    if (is_signed)
        bk_rsa_open(blocks->modulus->data, stored.data, clear, count);
    else if (count)
        memcpy(clear, stored.data, stored.size);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *block = clear + i * BK_RSA_BYTES;
        if (!is_padded(block, is_signed))
            return NULL;
        memmove(clear + i * PAYLOAD_SIZE, block + (is_signed ? PAYLOAD_SIZE : 0), PAYLOAD_SIZE);
    }
    return g_steal_pointer(&clear);
}

static uint32_t word_at(const uint8_t *payload, size_t index) {
    return (uint32_t)bk_load(payload + 4 * index, 4, BK_LITTLE);
}

/* One word of the next block, or -1. */
static int64_t read_word(Blocks *blocks, size_t index) {
    g_autofree uint8_t *payload = read_payloads(blocks, 1);
    return payload ? (int64_t)word_at(payload, index) : -1;
}

/* Finds the public key that opens the first block, and returns that block's count of folders. */
static int64_t find_key(BkArchive *archive, BkSpan file, Blocks *blocks) {
    for (guint i = 0; i < archive->variants->len; i++) {
        g_byte_array_set_size(blocks->modulus, 0);
        bk_write_hex(blocks->modulus,
                     bk_yaml_text(bk_archive_variant(archive, i)->spec, "modulus", ""));
        blocks->reader = (BkReader){file, HEAD_SIZE};
        int64_t folders = blocks->modulus->len == 0 || blocks->modulus->len == BK_RSA_BYTES
                              ? read_word(blocks, 0)
                              : -1;
        if (folders >= 0) {
            bk_archive_keep_variant(archive, i);
            return folders;
        }
    }
    return -1;
}

static void add_member(BkArchive *archive, const uint8_t *payloads, bool chained, size_t start) {
    uint32_t key[4], hide = chained ? UINT32_MAX : 0;
    BkMember *member = bk_archive_add(archive, (BkSpan){});
    for (size_t i = 0; i < 4; i++) {
        key[i] = word_at(payloads + 2 * PAYLOAD_SIZE, i);
        member->extra[i] = GUINT32_TO_LE(chained ? 0 - key[i] : key[i]);
    }
    member->size = member->stored_size = word_at(payloads, 0) ^ (key[0] & hide);
    member->offset = start + (uint64_t)(word_at(payloads, 1) ^ (key[1] & hide));
    member->hash = word_at(payloads + PAYLOAD_SIZE, 0) ^ (key[2] & hide);
}

static const char *read_table(BkArchive *archive, BkSpan file) {
    uint8_t version = file.data[HEAD_SIZE - 1];
    if (version > 1)
        return "its version is neither 0 nor 1";
    archive->hashing = (BkNameHash){.multiply_first = !version, .negate = version, .fold = true};
    g_autoptr(GByteArray) modulus = g_byte_array_new();
    Blocks blocks = {.modulus = modulus};
    int64_t folders = find_key(archive, file, &blocks);
    if (folders < 0)
        return "no known public key opens it";
    bk_read_span(&blocks.reader, (uint64_t)folders * BK_RSA_BYTES);
    int64_t name_blocks = folders ? read_word(&blocks, 2) : 0;
    bk_read_span(&blocks.reader, (uint64_t)MAX(name_blocks, 0) * BK_RSA_BYTES);
    int64_t count = name_blocks < 0 ? -1 : read_word(&blocks, 0);
    g_autofree uint8_t *records = count < 0 || count > BK_MAX_MEMBERS
                                      ? NULL
                                      : read_payloads(&blocks, (uint64_t)count * BLOCKS_PER_MEMBER);
    if (!records)
        return "a block of the table is missing or has a wrong signature";
    for (size_t i = 0; i < (size_t)count; i++)
        add_member(archive, records + i * BLOCKS_PER_MEMBER * PAYLOAD_SIZE, version,
                   blocks.reader.position);
    return NULL;
}

static BkData *unpack(BkPacking *packing, BkData *stored) {
    BkSpan in = bk_data_span(stored);
    const uint8_t *key = (const uint8_t *)packing->member.extra;
    bool chained = bk_data_span(packing->archive->data).data[HEAD_SIZE - 1];
    uint8_t *out = g_malloc(in.size);
    for (size_t i = 0; i < in.size; i++)
        out[i] = in.data[i] ^ key[i % KEY_SIZE] ^ (!chained ? 0 : i < 4 ? key[i] : in.data[i - 4]);
    return bk_data_take(out, in.size);
}

const BkArchiveFormat bk_format_tfpk = {
    .name = "tfpk", .has_keys = true, .probe = probe, .read = read_table, .unpack = unpack};

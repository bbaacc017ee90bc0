/* One engine for every archive format. A format reads and writes its table, and packs and unpacks
 * one member; the engine does the rest. */
#pragma once

#include "codec/cipher.h"
#include "files/spool.h"
#include "project/kind.h"

enum { BK_CIPHER_ROWS = 8, BK_MAX_MEMBERS = 1 << 20 };

/* The keys of one game, or of several that share them. */
typedef struct BkVariant {
    const BkYaml *spec; /* its key is the name */
    BkBlockCipher ciphers[BK_CIPHER_ROWS];
} BkVariant;

typedef struct BkMember {
    const char *name;        /* UTF-8, with forward slashes */
    const char *stored_name; /* NULL where only a hash is stored */
    uint64_t hash;
    uint64_t offset, stored_size, size;
    uint64_t shelf_offset;
    bool packed;
    size_t record;     /* where its fields are in the table */
    uint32_t extra[4]; /* the format's own */
} BkMember;

/* FNV over 32 bits. */
typedef struct BkNameHash {
    bool multiply_first, negate;
    bool fold; /* lower case, with backslashes */
} BkNameHash;

typedef struct BkArchiveFormat BkArchiveFormat;

typedef struct BkArchive {
    const BkArchiveFormat *format;
    const char *path; /* for messages */
    BkArena *arena;
    BkData *data;        /* NULL for a new archive */
    GArray *members;     /* BkMember, in the table's order */
    GHashTable *by_name; /* folded name -> index + 1 */
    GByteArray *table;   /* in the clear; bytes that mean nothing to us are written back from it */
    uint64_t data_end;   /* where a table at the end starts; otherwise the file's size */
    const BkYaml *keys;
    GArray *variants; /* BkVariant: those that nothing has ruled out; never empty */
    BkNameHash hashing;
    BkShelf *shelf;   /* keeps the members of a large archive out of memory */
    double expansion; /* how many times its size it holds, multiplied by that of any around it */
} BkArchive;

/* One member on its way in or out. On failure, `fault` says why. */
typedef struct BkPacking {
    const BkArchive *archive;
    const BkVariant *variant;
    BkMember member;
    const char *fault;
} BkPacking;

struct BkArchiveFormat {
    const char *name;
    const void *layout;  /* for formats that share their functions */
    bool has_keys;       /* in profiles/keys/NAME.yaml */
    bool sized_by_order; /* a member's bytes run to the next one's offset */
    uint64_t max_size, max_member_size;
    uint32_t max_members;

    bool (*probe)(const BkArchiveFormat *format, BkSpan file);
    /* Fills `members`, `table` and `data_end`. Returns NULL, or what is wrong. */
    const char *(*read)(BkArchive *archive, BkSpan file);
    /* Both may be NULL, for members that are stored as they are. */
    BkData *(*unpack)(BkPacking *packing, BkData *stored);
    BkData *(*pack)(BkPacking *packing, BkData *contents);
    /* A cipher that depends on the member's place and is its own inverse. May be NULL. */
    void (*mask)(const BkArchive *archive, const BkMember *member, uint8_t *bytes, size_t size);

    /* The rest are NULL if the format is read-only. */
    /* Appends a blank record to the table. Returns NULL, or why the name cannot be stored. */
    const char *(*enter)(BkArchive *archive, BkMember *member);
    size_t (*head_size)(const BkArchive *archive);
    /* `head` is the bytes before the first member, as they were; `tail` follows `data_end`. */
    void (*write)(BkArchive *archive, uint8_t *head, GByteArray *tail);
};

extern const BkArchiveFormat bk_format_pbg3, bk_format_pbg4, bk_format_pbgz, bk_format_tha1,
    bk_format_tf_a, bk_format_tf_a_long, bk_format_tf_b, bk_format_tf_b_plain, bk_format_tfpk,
    bk_format_cga, bk_format_pc98_a, bk_format_pc98_b;
extern const BkKind bk_kind_archive, bk_kind_tfpk;

static inline bool bk_is_archive_kind(const BkKind *kind) {
    return kind == &bk_kind_archive || kind == &bk_kind_tfpk;
}

/* The model of an open archive; NULL for any other node. */
static inline const BkArchive *bk_archive_of(const BkNode *node) {
    return bk_is_archive_kind(node->kind) ? node->model : NULL;
}

/* The format that a file has, or NULL. */
const BkArchiveFormat *bk_archive_probe(BkSpan file);
const BkArchiveFormat *bk_archive_format_named(const char *name, BkDiag *diag);

static inline BkMember *bk_archive_member(const BkArchive *archive, size_t index) {
    return &g_array_index(archive->members, BkMember, index);
}

static inline const BkVariant *bk_archive_variant(const BkArchive *archive, size_t index) {
    return &g_array_index(archive->variants, BkVariant, index);
}

/* An archive with no members, and with the keys that the node's options give. */
BkArchive *bk_archive_new(const BkArchiveFormat *format, const BkNode *node, BkDiag *diag);
BkArchive *bk_archive_read(const BkArchiveFormat *format, const BkNode *node, BkDiag *diag);
void bk_archive_free(BkArchive *archive);
/* For a format's `read`. `name` is empty where only a hash is stored. */
BkMember *bk_archive_add(BkArchive *archive, BkSpan name);
BkData *bk_archive_unpack_member(const BkArchive *archive, size_t index, BkDiag *diag);
/* The first `size` bytes of a member, or all of it. NULL on a fault, which is set. */
BkData *bk_archive_unpack(BkPacking *packing, size_t size);
/* The index of the member with that name, compared as folded, or -1. */
int64_t bk_archive_find(const BkArchive *archive, const char *name);

/* Reports if the format can only be read. */
bool bk_archive_check_writable(const BkArchive *archive, BkDiag *diag);
/* Adds a member to a new archive. */
bool bk_archive_enter(BkArchive *archive, const char *name, BkDiag *diag);
/* `contents` is by member; NULL keeps the stored bytes. */
BkData *bk_archive_write(const BkArchive *archive, BkData *const *contents, const BkWork *work,
                         BkDiag *diag);

/* Keys: keys.c. */

bool bk_archive_load_keys(BkArchive *archive, const BkNode *node, BkDiag *diag);
/* Rules variants out by the members' contents and names, and last by the option `variant`. */
bool bk_archive_choose_variant(BkArchive *archive, const BkYaml *options, BkDiag *diag);
void bk_archive_keep_variant(BkArchive *archive, size_t index);
/* Reports that the variants left would give different bytes. Returns NULL. */
BkData *bk_archive_refuse_doubt(const BkArchive *archive, const BkMember *member, BkDiag *diag);

/* Hashed names: hashes.c. */

uint32_t bk_name_hash(BkNameHash hashing, const char *stored_name);
/* Names each member from the lists in the keys and the options, or else by its hash. */
void bk_archive_name_hashes(BkArchive *archive, const BkYaml *options);
/* Reads the hash from a name that bk_archive_name_hashes made of one. */
bool bk_archive_parse_hash(const char *name, uint64_t *hash);
/* The member whose unknown name is that of `member` with another ending, or -1. */
int64_t bk_archive_find_relative(const BkArchive *archive, const BkMember *member,
                                 const char *ending, const char *new_ending);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkArchive, bk_archive_free)

/* Disk images: a header, perhaps a partition table, and FAT12 or FAT16 volumes. Directories and
 * allocation tables are read once; files stay slices of the image. See docs/formats/pc98.md. */
#pragma once

#include "project/kind.h"

enum { BK_FAT_ENTRY_SIZE = 32, BK_FAT_NAME_SIZE = 11, BK_FAT_FIRST_CLUSTER = 2 };
/* Fields of a directory entry, and their values. */
enum { BK_FAT_ATTRIBUTES_AT = 11, BK_FAT_DATE_AT = 24, BK_FAT_START_AT = 26, BK_FAT_SIZE_AT = 28 };
enum { BK_FAT_LABEL = 0x08, BK_FAT_LONG_NAME = 0x0F, BK_FAT_FOLDER = 0x10, BK_FAT_ARCHIVE = 0x20 };
enum { BK_FAT_DELETED = 0xE5, BK_FAT_MAX_DEPTH = 32, BK_DISK_MAX_ENTRIES = 100000 };

/* Offsets count from the start of the image. */
typedef struct BkFatLayout {
    size_t table_at, table_size, root_at, clusters_at;
    uint32_t table_copies, root_entries, cluster_size;
    uint32_t declared_size; /* in clusters, which decides the width of the table's entries */
    uint32_t cluster_end;   /* one past the last cluster that the image has room for */
    uint64_t end;           /* as declared */
} BkFatLayout;

typedef struct BkVolume {
    BkFatLayout layout;
    const char *prefix; /* of its files' paths: "" or "partition2/" */
    uint16_t *next;     /* the first allocation table, by cluster */
    uint8_t *owners;    /* by cluster: 0, 1, or 2 for several */
    size_t root;        /* among the disk's folders */
} BkVolume;

/* A file or a folder. */
typedef struct BkDiskItem {
    const char *path;
    size_t volume;
    size_t folder;  /* that has its entry */
    uint32_t slot;  /* the number of that entry */
    uint32_t start; /* 0 for an empty file, and for a root */
    uint32_t size, clusters;
} BkDiskItem;

typedef struct BkDisk {
    const char *format, *path;
    BkArena *arena;
    BkData *data;
    GArray *volumes;         /* BkVolume */
    GArray *files, *folders; /* BkDiskItem; a folder's path ends with a slash */
    GHashTable *by_path;     /* folded path -> index + 1, of a file or else a folder */
    size_t entries_seen;
} BkDisk;

static inline const BkVolume *bk_disk_volume(const BkDisk *disk, size_t index) {
    return &g_array_index(disk->volumes, BkVolume, index);
}

static inline const BkDiskItem *bk_disk_item(const GArray *items, size_t index) {
    return &g_array_index(items, BkDiskItem, index);
}

static inline bool bk_fat_is_16(const BkFatLayout *layout) {
    return layout->declared_size >= 4085;
}

static inline size_t bk_fat_cluster_at(const BkFatLayout *layout, uint32_t cluster) {
    return layout->clusters_at + (size_t)(cluster - BK_FAT_FIRST_CLUSTER) * layout->cluster_size;
}

static inline uint32_t bk_fat_clusters_for(const BkFatLayout *layout, uint64_t size) {
    return (uint32_t)MIN((size + layout->cluster_size - 1) / layout->cluster_size, UINT32_MAX);
}

/* Headers and partitions: image.c. */

bool bk_disk_is_image(BkData *data);
BkDisk *bk_disk_open(BkData *data, const char *path, BkDiag *diag);
void bk_disk_free(BkDisk *disk);

/* Volumes: fat_read.c. */

/* False unless a boot sector is at `start`. The volume must keep before `limit`. */
bool bk_fat_read_layout(BkData *data, size_t start, size_t limit, BkFatLayout *layout);
/* Adds the volume and its files. Damaged files are left out, with a warning. */
void bk_fat_read(BkDisk *disk, const BkFatLayout *layout, const char *prefix, BkDiag *diag);
/* The bytes of a file, or the entries of a folder. */
BkData *bk_disk_contents(const BkDisk *disk, const BkDiskItem *item);
/* The index of a file, or of a folder if `path` ends with a slash; or -1. */
int64_t bk_disk_find(const BkDisk *disk, const char *path);
/* The same of a file only, for a path that a user gave. */
int64_t bk_disk_find_file(const BkDisk *disk, const char *path);
bool bk_fat_is_free(const BkVolume *volume, uint32_t cluster);

/* Names: fat_names.c. */

/* Owned UTF-8. */
char *bk_fat_name_decode(const uint8_t *entry);
/* Fills BK_FAT_NAME_SIZE bytes. Returns NULL, or why the name cannot be stored. */
const char *bk_fat_name_encode(const char *name, uint8_t *entry);

/* Writing: fat_write.c. */

typedef struct BkDiskChange {
    int64_t file;     /* its index, or -1 to add one */
    char *path;       /* of one to add, as bk_fat_name_decode will give it */
    BkData *contents; /* NULL to remove it */
    BkPlace place;    /* that asks for this */
} BkDiskChange;

/* `changes` holds BkDiskChange. Bytes that they do not concern stay as they are. */
BkData *bk_disk_write(const BkDisk *disk, const GArray *changes, BkDiag *diag);

/* The kind's model: changes.c. */

typedef struct BkDiskModel {
    BkDisk *disk; /* owned by the original model */
    bool is_original;
    GArray *changes;   /* BkDiskChange: additions and removals */
    GHashTable *added; /* the folded paths of new files and of their folders */
    uint8_t *removed;  /* by file */
} BkDiskModel;

extern const BkKind bk_kind_disk;

/* Of an open disk image; NULL for any other node. */
static inline BkDisk *bk_disk_of(const BkNode *node) {
    return node->kind == &bk_kind_disk ? ((const BkDiskModel *)node->model)->disk : NULL;
}

/* With no changes. */
BkDiskModel *bk_disk_model_new(BkDisk *disk);
void bk_disk_model_free(void *item);
/* Takes `contents`, which may be NULL after a fault. */
bool bk_disk_model_add(BkDiskModel *model, const char *path, BkData *contents, BkPlace place,
                       BkDiag *diag);
/* `pattern` is a whole path, which may hold * and ?. */
bool bk_disk_model_remove(BkDiskModel *model, const char *pattern, BkPlace place, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkDisk, bk_disk_free)

/* From a disk image's header and partition table to its volumes. */
#include "kinds/disk/disk.h"

enum { ANEX_HEAD_SIZE = 32, NHD_FIELDS_AT = 272, NHD_HEAD_SIZE = 286 };
enum { PARTITION_SIZE = 32, MAX_PARTITIONS = 16, PARTITION_START_AT = 8, IPL_MARK_AT = 4 };

typedef struct Geometry {
    const char *format;
    uint64_t start, sector_size, sectors, heads, cylinders;
} Geometry;

static uint64_t size_of(const Geometry *geometry) {
    return geometry->sector_size * geometry->sectors * geometry->heads * geometry->cylinders;
}

static bool is_plausible(const Geometry *geometry) {
    uint64_t size = geometry->sector_size;
    return size >= 128 && size <= 4096 && (size & (size - 1)) == 0 && geometry->sectors <= 0xFFFF &&
           geometry->heads <= 0xFF && geometry->cylinders <= 0xFFFFFF && size_of(geometry);
}

/* HDI and FDI have no signature, but state their size twice. */
static bool read_anex_head(BkSpan head, Geometry *geometry) {
    BkReader reader = {head};
    uint64_t fields[ANEX_HEAD_SIZE / 4];
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        fields[i] = bk_read_uint(&reader, 4, BK_LITTLE);
    *geometry = (Geometry){"hdi", fields[2], fields[4], fields[5], fields[6], fields[7]};
    return fields[0] == 0 && geometry->start >= ANEX_HEAD_SIZE && is_plausible(geometry) &&
           fields[3] == size_of(geometry);
}

static bool read_nhd_head(BkSpan head, Geometry *geometry) {
    BkReader reader = {head, NHD_FIELDS_AT};
    *geometry = (Geometry){"nhd", bk_read_uint(&reader, 4, BK_LITTLE)};
    geometry->cylinders = bk_read_uint(&reader, 4, BK_LITTLE);
    geometry->heads = bk_read_uint(&reader, 2, BK_LITTLE);
    geometry->sectors = bk_read_uint(&reader, 2, BK_LITTLE);
    geometry->sector_size = bk_read_uint(&reader, 2, BK_LITTLE);
    return bk_span_starts(head, bk_span_of_text("T98HDDIMAGE.R0")) &&
           geometry->start >= NHD_HEAD_SIZE && is_plausible(geometry);
}

/* A floppy without a header (HDM, XDF, IMG) is known by a volume that fills it exactly. */
static bool read_geometry(BkData *data, Geometry *geometry) {
    size_t size = bk_data_size(data);
    g_autoptr(BkData) start = bk_data_slice(data, 0, MIN(size, NHD_HEAD_SIZE));
    BkSpan head = bk_data_span(start);
    if (read_nhd_head(head, geometry) || read_anex_head(head, geometry))
        return geometry->start < size;
    BkFatLayout layout;
    *geometry = (Geometry){"fat", 0, size, 1, 1, 1};
    return bk_fat_read_layout(data, 0, size, &layout) && layout.end == size;
}

bool bk_disk_is_image(BkData *data) {
    Geometry geometry;
    return read_geometry(data, &geometry);
}

/* Returns how many there are. An unused one starts at 0. */
static size_t read_partitions(BkData *data, const Geometry *geometry, uint64_t *starts) {
    size_t sector = (size_t)geometry->sector_size;
    if (size_of(geometry) < 2 * sector)
        return 0;
    g_autoptr(BkData) sectors = bk_data_slice(data, (size_t)geometry->start, 2 * sector);
    const uint8_t *bytes = bk_data_span(sectors).data;
    if (memcmp(bytes + IPL_MARK_AT, "IPL1", 4) != 0)
        return 0;
    size_t count = MIN(sector / PARTITION_SIZE, MAX_PARTITIONS);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = bytes + sector + i * PARTITION_SIZE,
                      *first = entry + PARTITION_START_AT;
        uint64_t track = bk_load(first + 2, 2, BK_LITTLE) * geometry->heads + first[1];
        uint64_t number = track * geometry->sectors + first[0];
        starts[i] = (entry[0] || entry[1]) && number ? geometry->start + number * sector : 0;
    }
    return count;
}

static void read_hard_disk(BkDisk *disk, const uint64_t *starts, size_t count, uint64_t end,
                           BkDiag *diag) {
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        used += starts[i] != 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t limit = end;
        for (size_t other = 0; other < count; other++)
            if (starts[other] > starts[i] || (starts[other] == starts[i] && other < i))
                limit = MIN(limit, starts[other]);
        BkFatLayout layout;
        if (!starts[i])
            continue;
        if (starts[i] < limit &&
            bk_fat_read_layout(disk->data, (size_t)starts[i], (size_t)limit, &layout))
            bk_fat_read(disk, &layout,
                        used == 1 ? "" : bk_arena_printf(disk->arena, "partition%zu/", i + 1),
                        diag);
        else if (used > 1)
            bk_warn(diag, bk_at(disk->path),
                    "partition %zu is not FAT12 or FAT16, so it is left as it is", i + 1);
    }
}

static BkDisk *disk_new(BkData *data, const char *format, const char *path) {
    BkDisk *disk = g_new(BkDisk, 1);
    *disk = (BkDisk){format,
                     NULL,
                     bk_arena_new(),
                     bk_data_ref(data),
                     g_array_new(FALSE, FALSE, sizeof(BkVolume)),
                     g_array_new(FALSE, FALSE, sizeof(BkDiskItem)),
                     g_array_new(FALSE, FALSE, sizeof(BkDiskItem)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    disk->path = bk_arena_copy(disk->arena, path);
    return disk;
}

static BkDisk *refuse(const char *path, const char *wanted, BkDiag *diag) {
    bk_error(diag, bk_at(path), "wanted %s, found none", wanted);
    return NULL;
}

BkDisk *bk_disk_open(BkData *data, const char *path, BkDiag *diag) {
    Geometry geometry;
    if (!read_geometry(data, &geometry))
        return refuse(path, "the header of an HDI, FDI or NHD image", diag);
    uint64_t end = geometry.start + size_of(&geometry), starts[MAX_PARTITIONS];
    if (end > bk_data_size(data)) {
        bk_error(diag, bk_at(path),
                 "by its header this disk image has %" PRIu64 " bytes, found %zu; it is cut "
                 "short, so copy it afresh",
                 end, bk_data_size(data));
        return NULL;
    }
    size_t count = read_partitions(data, &geometry, starts);
    bool is_fdi = !count && strcmp(geometry.format, "hdi") == 0;
    g_autoptr(BkDisk) disk = disk_new(data, is_fdi ? "fdi" : geometry.format, path);
    BkFatLayout layout;
    if (count)
        read_hard_disk(disk, starts, count, end, diag);
    else if (bk_fat_read_layout(data, (size_t)geometry.start, (size_t)end, &layout))
        bk_fat_read(disk, &layout, "", diag);
    if (disk->entries_seen > BK_DISK_MAX_ENTRIES) {
        bk_error(diag, bk_at(path), "a disk may have %d files and folders at most",
                 BK_DISK_MAX_ENTRIES);
        return NULL;
    }
    return disk->volumes->len ? g_steal_pointer(&disk)
                              : refuse(path, "a FAT12 or FAT16 volume on this disk", diag);
}

void bk_disk_free(BkDisk *disk) {
    if (!disk)
        return;
    g_array_unref(disk->volumes);
    g_array_unref(disk->files);
    g_array_unref(disk->folders);
    g_hash_table_unref(disk->by_path);
    bk_data_unref(disk->data);
    bk_arena_free(disk->arena);
    g_free(disk);
}

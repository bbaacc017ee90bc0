/* Reading a FAT12 or FAT16 volume. */
#include "files/names.h"
#include "kinds/disk/disk.h"

enum { BOOT_FIELDS_AT = 11, BOOT_SIZE = 36, MAX_CLUSTERS = 65524, LOWEST_MEDIA = 0xF0 };

static bool is_power_of_two(uint64_t value) {
    return value && (value & (value - 1)) == 0;
}

/* PC-98 boot sectors often lack 55 AA, and their sectors are larger than the disk's own. */
bool bk_fat_read_layout(BkData *data, size_t start, size_t limit, BkFatLayout *layout) {
    g_autoptr(BkData) boot = bk_data_slice(data, start, MIN(limit - start, BOOT_SIZE));
    BkReader reader = {bk_data_span(boot), BOOT_FIELDS_AT};
    size_t sector = bk_read_uint(&reader, 2, BK_LITTLE);
    size_t per_cluster = bk_read_uint(&reader, 1, BK_LITTLE);
    size_t reserved = bk_read_uint(&reader, 2, BK_LITTLE);
    layout->table_copies = (uint32_t)bk_read_uint(&reader, 1, BK_LITTLE);
    layout->root_entries = (uint32_t)bk_read_uint(&reader, 2, BK_LITTLE);
    uint64_t total = bk_read_uint(&reader, 2, BK_LITTLE);
    uint64_t media = bk_read_uint(&reader, 1, BK_LITTLE);
    layout->table_size = bk_read_uint(&reader, 2, BK_LITTLE) * sector;
    bk_read_span(&reader, 8);
    total = total ? total : bk_read_uint(&reader, 4, BK_LITTLE);
    if (reader.overrun || !is_power_of_two(sector) || sector < 128 || sector > 4096 ||
        !is_power_of_two(per_cluster) || !reserved || !layout->table_copies ||
        layout->table_copies > 4 || !layout->root_entries || media < LOWEST_MEDIA)
        return false;
    size_t root_size = (layout->root_entries * BK_FAT_ENTRY_SIZE + sector - 1) / sector * sector;
    layout->cluster_size = (uint32_t)(sector * per_cluster);
    layout->table_at = start + reserved * sector;
    layout->root_at = layout->table_at + layout->table_copies * layout->table_size;
    layout->clusters_at = layout->root_at + root_size;
    layout->end = start + total * sector;
    if (layout->clusters_at >= MIN(layout->end, limit))
        return false;
    uint64_t declared = (layout->end - layout->clusters_at) / layout->cluster_size;
    layout->declared_size = (uint32_t)declared;
    uint64_t present = MIN(declared, (limit - layout->clusters_at) / layout->cluster_size);
    uint64_t listed = layout->table_size * 8 / (bk_fat_is_16(layout) ? 16 : 12);
    layout->cluster_end = (uint32_t)MIN(present + BK_FAT_FIRST_CLUSTER, listed);
    return declared <= MAX_CLUSTERS && layout->cluster_end > BK_FAT_FIRST_CLUSTER;
}

static uint16_t *read_table(const BkDisk *disk, const BkFatLayout *layout) {
    g_autoptr(BkData) table = bk_data_slice(disk->data, layout->table_at, layout->table_size);
    const uint8_t *bytes = bk_data_span(table).data;
    uint16_t *next = bk_arena_alloc(disk->arena, layout->cluster_end * sizeof *next);
    for (size_t i = 0; i < layout->cluster_end; i++)
        next[i] = (uint16_t)(bk_fat_is_16(layout)
                                 ? bk_load(bytes + 2 * i, 2, BK_LITTLE)
                                 : bk_load(bytes + 3 * i / 2, 2, BK_LITTLE) >> i % 2 * 4 & 0xFFF);
    return next;
}

bool bk_fat_is_free(const BkVolume *volume, uint32_t cluster) {
    return volume->next[cluster] == 0 && volume->owners[cluster] == 0;
}

/* Counts a chain's clusters, as far as no other chain has them. */
static uint32_t claim_chain(const BkVolume *volume, uint32_t cluster) {
    uint32_t count = 0;
    for (; cluster >= BK_FAT_FIRST_CLUSTER && cluster < volume->layout.cluster_end; count++) {
        if (volume->owners[cluster]) {
            volume->owners[cluster] = 2;
            break;
        }
        volume->owners[cluster] = 1;
        cluster = volume->next[cluster];
    }
    return count;
}

BkData *bk_disk_contents(const BkDisk *disk, const BkDiskItem *item) {
    const BkVolume *volume = bk_disk_volume(disk, item->volume);
    const BkFatLayout *layout = &volume->layout;
    if (!item->clusters)
        return bk_data_slice(disk->data, layout->root_at, item->size);
    g_autoptr(GPtrArray) runs = bk_data_array_new();
    uint32_t cluster = item->start;
    for (size_t left = item->size; left; cluster = volume->next[cluster]) {
        size_t at = bk_fat_cluster_at(layout, cluster), size = layout->cluster_size;
        for (; size < left && volume->next[cluster] == cluster + 1; cluster++)
            size += layout->cluster_size;
        size = MIN(size, left);
        g_ptr_array_add(runs, bk_data_slice(disk->data, at, size));
        left -= size;
    }
    return bk_data_join((BkData *const *)runs->pdata, runs->len);
}

int64_t bk_disk_find(const BkDisk *disk, const char *path) {
    g_autofree char *folded = bk_name_fold(path);
    return (int64_t)GPOINTER_TO_UINT(g_hash_table_lookup(disk->by_path, folded)) - 1;
}

int64_t bk_disk_find_file(const BkDisk *disk, const char *path) {
    return *path && !strchr("/\\", path[strlen(path) - 1]) ? bk_disk_find(disk, path) : -1;
}

static void add_item(BkDisk *disk, GArray *items, BkDiskItem item) {
    g_array_append_val(items, item);
    if (bk_disk_find(disk, item.path) < 0)
        g_hash_table_insert(disk->by_path, bk_name_fold(item.path), GUINT_TO_POINTER(items->len));
}

static void read_folder(BkDisk *disk, size_t index, uint32_t depth, BkDiag *diag);

static void read_entry(BkDisk *disk, BkDiskItem item, const uint8_t *entry, uint32_t depth,
                       BkDiag *diag) {
    const BkVolume *volume = bk_disk_volume(disk, item.volume);
    bool is_folder = entry[BK_FAT_ATTRIBUTES_AT] & BK_FAT_FOLDER;
    g_autofree char *name = bk_fat_name_decode(entry);
    item.path =
        bk_arena_printf(disk->arena, "%s%s%s", bk_disk_item(disk->folders, item.folder)->path,
                        *name ? name : "_", is_folder ? "/" : "");
    item.start = (uint32_t)bk_load(entry + BK_FAT_START_AT, 2, BK_LITTLE);
    item.clusters = claim_chain(volume, item.start);
    uint64_t room = (uint64_t)item.clusters * volume->layout.cluster_size;
    item.size = (uint32_t)(is_folder ? MIN(room, INT32_MAX)
                                     : bk_load(entry + BK_FAT_SIZE_AT, 4, BK_LITTLE));
    if (item.size > room || (is_folder && !room)) {
        bk_warn(diag, bk_at(disk->path),
                "%s is left out: its clusters end too early, or belong to another file too; "
                "repair the disk to get at it",
                item.path);
    } else if (!is_folder) {
        add_item(disk, disk->files, item);
    } else if (depth >= BK_FAT_MAX_DEPTH) {
        bk_warn(diag, bk_at(disk->path), "%s is left out: folders may nest %d deep at most",
                item.path, BK_FAT_MAX_DEPTH);
    } else {
        add_item(disk, disk->folders, item);
        read_folder(disk, disk->folders->len - 1, depth + 1, diag);
    }
}

static void read_folder(BkDisk *disk, size_t index, uint32_t depth, BkDiag *diag) {
    BkDiskItem folder = *bk_disk_item(disk->folders, index);
    g_autoptr(BkData) data = bk_disk_contents(disk, &folder);
    const uint8_t *entry = bk_data_span(data).data;
    for (uint32_t slot = 0; slot < folder.size / BK_FAT_ENTRY_SIZE && entry[0];
         slot++, entry += BK_FAT_ENTRY_SIZE) {
        if (disk->entries_seen > BK_DISK_MAX_ENTRIES)
            return;
        if (entry[0] == BK_FAT_DELETED || entry[0] == '.' ||
            (entry[BK_FAT_ATTRIBUTES_AT] & BK_FAT_LABEL))
            continue;
        disk->entries_seen++;
        read_entry(disk, (BkDiskItem){.volume = folder.volume, index, slot}, entry, depth, diag);
    }
}

void bk_fat_read(BkDisk *disk, const BkFatLayout *layout, const char *prefix, BkDiag *diag) {
    BkVolume volume = {*layout, prefix, read_table(disk, layout),
                       bk_arena_alloc(disk->arena, layout->cluster_end), disk->folders->len};
    g_array_append_val(disk->volumes, volume);
    add_item(disk, disk->folders,
             (BkDiskItem){prefix, disk->volumes->len - 1,
                          .size = layout->root_entries * BK_FAT_ENTRY_SIZE});
    read_folder(disk, volume.root, 0, diag);
}

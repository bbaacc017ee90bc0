/* Changing the files of a disk. A file keeps its clusters, and gains or loses some at its end. */
#include "base/order.h"
#include "files/names.h"
#include "kinds/disk/disk.h"

/* A build does not depend on the clock, so new entries get the first date that DOS has. */
enum { FIRST_DATE = 1 << 5 | 1, END_OF_CHAIN = 0xFFFF };

typedef struct Patch {
    size_t at;
    BkData *data;
} Patch;

typedef struct Folder {
    GByteArray *entries;
    GArray *chain;         /* uint32_t; empty for the root */
    uint32_t first_vacant; /* no earlier entry is */
} Folder;

/* Of one volume. */
typedef struct Writer {
    const BkDisk *disk;
    const BkVolume *volume;
    uint16_t *next;
    uint8_t *available;  /* by cluster */
    uint32_t first_free; /* no earlier cluster is */
    uint64_t lacking;    /* clusters */
    GHashTable *folders; /* folded path -> Folder, for those that were touched */
    GArray *patches;
    BkDiag *diag;
} Writer;

static void clear_patch(void *patch) {
    bk_data_unref(((Patch *)patch)->data);
}

static void free_folder(void *item) {
    Folder *folder = item;
    g_byte_array_unref(folder->entries);
    g_array_unref(folder->chain);
    g_free(folder);
}

static uint32_t link_at(const GArray *chain, size_t index) {
    return index < chain->len ? g_array_index(chain, uint32_t, index) : 0;
}

/* Owned. Writing to clusters that two files share would change both. */
static GArray *chain_of(const Writer *writer, const BkDiskItem *item) {
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool shared = false;
    for (uint32_t cluster = item->start; chain->len < item->clusters;) {
        g_array_append_val(chain, cluster);
        shared |= writer->volume->owners[cluster] > 1;
        cluster = writer->volume->next[cluster];
    }
    if (shared)
        bk_error(writer->diag, bk_at(writer->disk->path),
                 "%s shares clusters with another file, so it cannot be changed; repair the disk",
                 item->path);
    return chain;
}

/* On a full disk the chain stays short, and the rest is counted as lacking. */
static void resize_chain(Writer *writer, GArray *chain, uint32_t count) {
    if (count == chain->len)
        return;
    for (; chain->len > count; g_array_set_size(chain, chain->len - 1)) {
        uint32_t cluster = link_at(chain, chain->len - 1);
        writer->next[cluster] = 0;
        writer->available[cluster] = true;
        writer->first_free = MIN(writer->first_free, cluster);
    }
    for (; chain->len < count && writer->first_free < writer->volume->layout.cluster_end;
         writer->first_free++) {
        if (!writer->available[writer->first_free])
            continue;
        writer->available[writer->first_free] = false;
        if (chain->len)
            writer->next[link_at(chain, chain->len - 1)] = (uint16_t)writer->first_free;
        g_array_append_val(chain, writer->first_free);
    }
    writer->lacking += count - chain->len;
    if (chain->len)
        writer->next[link_at(chain, chain->len - 1)] = END_OF_CHAIN;
}

static void patch_chain(const Writer *writer, const GArray *chain, BkData *contents) {
    const BkFatLayout *layout = &writer->volume->layout;
    size_t size = bk_data_size(contents), done = 0;
    for (guint first = 0, end = 1; first < chain->len && done < size; first = end++) {
        while (link_at(chain, end) == link_at(chain, end - 1) + 1)
            end++;
        size_t run = MIN((size_t)(end - first) * layout->cluster_size, size - done);
        Patch patch = {bk_fat_cluster_at(layout, link_at(chain, first)),
                       bk_data_slice(contents, done, run)};
        g_array_append_val(writer->patches, patch);
        done += run;
    }
}

static Folder *keep_folder(const Writer *writer, const char *path, GArray *chain) {
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){g_byte_array_new(), chain};
    g_hash_table_insert(writer->folders, bk_name_fold(path), folder);
    return folder;
}

/* NULL if neither the disk nor an earlier change has it. */
static Folder *find_folder(const Writer *writer, const char *path) {
    g_autofree char *folded = bk_name_fold(path);
    Folder *folder = g_hash_table_lookup(writer->folders, folded);
    int64_t index = folder ? -1 : bk_disk_find(writer->disk, path);
    if (index < 0)
        return folder;
    const BkDiskItem *item = bk_disk_item(writer->disk->folders, (size_t)index);
    g_autoptr(BkData) entries = bk_disk_contents(writer->disk, item);
    folder = keep_folder(writer, path, chain_of(writer, item));
    bk_write_span(folder->entries, bk_data_span(entries));
    return folder;
}

static uint8_t *entry_at(const Folder *folder, size_t slot) {
    return folder->entries->data + slot * BK_FAT_ENTRY_SIZE;
}

static void point_entry(uint8_t *entry, uint32_t cluster, size_t size) {
    bk_store(entry + BK_FAT_START_AT, 2, BK_LITTLE, cluster);
    bk_store(entry + BK_FAT_SIZE_AT, 4, BK_LITTLE, size);
}

static void fill_entry(uint8_t *entry, const uint8_t *name, uint8_t attributes, uint32_t cluster) {
    memset(entry, 0, BK_FAT_ENTRY_SIZE);
    memcpy(entry, name, BK_FAT_NAME_SIZE);
    entry[BK_FAT_ATTRIBUTES_AT] = attributes;
    bk_store(entry + BK_FAT_DATE_AT, 2, BK_LITTLE, FIRST_DATE);
    point_entry(entry, cluster, 0);
}

static void grow_folder(Writer *writer, Folder *folder) {
    resize_chain(writer, folder->chain, folder->chain->len + 1);
    bk_write_fill(folder->entries, 0, writer->volume->layout.cluster_size);
}

/* Borrowed until the folder gets another. NULL if it is a root, and full. */
static uint8_t *new_entry(Writer *writer, Folder *folder, const char *name, uint8_t attributes,
                          uint32_t cluster) {
    uint32_t count = folder->entries->len / BK_FAT_ENTRY_SIZE, slot = folder->first_vacant;
    while (slot < count && entry_at(folder, slot)[0] && entry_at(folder, slot)[0] != BK_FAT_DELETED)
        slot++;
    if (slot == count && !folder->chain->len)
        return NULL;
    if (slot == count)
        grow_folder(writer, folder);
    /* Whatever lies behind the end mark must stay behind one. */
    if (!entry_at(folder, slot)[0] && slot + 1 < count)
        entry_at(folder, slot + 1)[0] = 0;
    uint8_t stored[BK_FAT_NAME_SIZE];
    bk_fat_name_encode(name, stored);
    fill_entry(entry_at(folder, slot), stored, attributes, cluster);
    folder->first_vacant = slot + 1;
    return entry_at(folder, slot);
}

static Folder *make_folder(Writer *writer, Folder *parent, const char *path, const char *name) {
    Folder *folder = keep_folder(writer, path, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    grow_folder(writer, folder);
    uint32_t cluster = link_at(folder->chain, 0);
    fill_entry(entry_at(folder, 0), (const uint8_t *)".          ", BK_FAT_FOLDER, cluster);
    fill_entry(entry_at(folder, 1), (const uint8_t *)"..         ", BK_FAT_FOLDER,
               link_at(parent->chain, 0));
    return new_entry(writer, parent, name, BK_FAT_FOLDER, cluster) ? folder : NULL;
}

static void store_file(Writer *writer, GArray *chain, uint8_t *entry, BkData *contents) {
    resize_chain(writer, chain,
                 bk_fat_clusters_for(&writer->volume->layout, bk_data_size(contents)));
    patch_chain(writer, chain, contents);
    point_entry(entry, link_at(chain, 0), bk_data_size(contents));
}

static void add_file(Writer *writer, const BkDiskChange *change) {
    Folder *folder = find_folder(writer, writer->volume->prefix);
    const char *rest = change->path + strlen(writer->volume->prefix);
    for (const char *slash; folder && (slash = strchr(rest, '/')); rest = slash + 1) {
        g_autofree char *path = g_strndup(change->path, (size_t)(slash + 1 - change->path));
        g_autofree char *name = g_strndup(rest, (size_t)(slash - rest));
        Folder *inner = find_folder(writer, path);
        folder = inner ? inner : make_folder(writer, folder, path, name);
    }
    uint8_t *entry = folder ? new_entry(writer, folder, rest, BK_FAT_ARCHIVE, 0) : NULL;
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (entry)
        store_file(writer, chain, entry, change->contents);
    else if (!writer->lacking)
        bk_error(writer->diag, change->place,
                 "the disk's top folder has room for %" PRIu32 " entries, and is full; remove a "
                 "file there, or put %s in a folder that exists",
                 writer->volume->layout.root_entries, change->path);
}

static void change_file(Writer *writer, const BkDiskChange *change) {
    const BkDiskItem *file = bk_disk_item(writer->disk->files, (size_t)change->file);
    const char *path = bk_disk_item(writer->disk->folders, file->folder)->path;
    if (bk_disk_find(writer->disk, path) != (int64_t)file->folder) {
        bk_error(writer->diag, change->place, "two folders are called %s; repair the disk", path);
        return;
    }
    Folder *folder = find_folder(writer, path);
    g_autoptr(GArray) chain = chain_of(writer, file);
    if (change->contents && bk_data_size(change->contents) == file->size) {
        patch_chain(writer, chain, change->contents);
    } else if (change->contents) {
        store_file(writer, chain, entry_at(folder, file->slot), change->contents);
    } else {
        resize_chain(writer, chain, 0);
        uint32_t slot = file->slot;
        do
            entry_at(folder, slot)[0] = BK_FAT_DELETED;
        while (slot-- && entry_at(folder, slot)[BK_FAT_ATTRIBUTES_AT] == BK_FAT_LONG_NAME);
    }
}

static void patch_folders(const Writer *writer) {
    g_autofree char *root = bk_name_fold(writer->volume->prefix);
    GHashTableIter folders;
    g_hash_table_iter_init(&folders, writer->folders);
    for (void *path, *item; g_hash_table_iter_next(&folders, &path, &item);) {
        const Folder *folder = item;
        g_autoptr(BkData) entries = bk_data_copy(bk_span_of(folder->entries));
        patch_chain(writer, folder->chain, entries);
        if (strcmp(path, root) == 0) {
            Patch patch = {writer->volume->layout.root_at, g_steal_pointer(&entries)};
            g_array_append_val(writer->patches, patch);
        }
    }
}

/* Copies of the table may differ, so each gets only the entries that changed. */
static void patch_table(const Writer *writer, size_t at) {
    const BkFatLayout *layout = &writer->volume->layout;
    g_autoptr(BkData) old = bk_data_slice(writer->disk->data, at, layout->table_size);
    uint8_t *table = g_memdup2(bk_data_span(old).data, layout->table_size);
    bool wide = bk_fat_is_16(layout);
    for (size_t i = BK_FAT_FIRST_CLUSTER; i < layout->cluster_end; i++) {
        if (writer->next[i] == writer->volume->next[i])
            continue;
        uint8_t *word = table + (wide ? 2 * i : 3 * i / 2);
        uint64_t shift = wide ? 0 : i % 2 * 4, mask = (uint64_t)(wide ? 0xFFFF : 0xFFF) << shift;
        bk_store(word, 2, BK_LITTLE,
                 (bk_load(word, 2, BK_LITTLE) & ~mask) |
                     ((uint64_t)writer->next[i] << shift & mask));
    }
    Patch patch = {at, bk_data_take(table, layout->table_size)};
    g_array_append_val(writer->patches, patch);
}

static bool gives_room(const BkDisk *disk, const BkDiskChange *change) {
    return change->file >= 0 &&
           (!change->contents || bk_data_size(change->contents) <=
                                     bk_disk_item(disk->files, (size_t)change->file)->size);
}

static void apply_changes(Writer *writer, const GArray *changes, bool giving) {
    for (guint i = 0; i < changes->len; i++) {
        const BkDiskChange *change = &g_array_index(changes, BkDiskChange, i);
        const char *path = change->file < 0
                               ? change->path
                               : bk_disk_item(writer->disk->files, (size_t)change->file)->path;
        if (g_str_has_prefix(path, writer->volume->prefix) &&
            gives_room(writer->disk, change) == giving)
            (change->file < 0 ? add_file : change_file)(writer, change);
    }
}

static void write_volume(Writer *writer, const GArray *changes) {
    const BkFatLayout *layout = &writer->volume->layout;
    writer->next = g_memdup2(writer->volume->next, layout->cluster_end * sizeof *writer->next);
    writer->available = g_malloc0(layout->cluster_end);
    writer->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_folder);
    for (uint32_t cluster = BK_FAT_FIRST_CLUSTER; cluster < layout->cluster_end; cluster++)
        writer->available[cluster] = bk_fat_is_free(writer->volume, cluster);
    apply_changes(writer, changes, true);
    apply_changes(writer, changes, false);
    if (writer->lacking)
        bk_error(writer->diag, bk_at(writer->disk->path),
                 "the disk is full: its files need %" PRIu64 " bytes more, in clusters of %" PRIu32
                 "; make them smaller, or remove one",
                 writer->lacking * layout->cluster_size, layout->cluster_size);
    patch_folders(writer);
    for (uint32_t copy = 0; copy < layout->table_copies; copy++)
        patch_table(writer, layout->table_at + copy * layout->table_size);
    g_hash_table_unref(writer->folders);
    g_free(writer->available);
    g_free(writer->next);
}

static int compare_patches(const void *a, const void *b) {
    size_t left = ((const Patch *)a)->at, right = ((const Patch *)b)->at;
    return BK_ORDER(left, right);
}

static BkData *apply_patches(BkData *image, GArray *patches) {
    g_array_sort(patches, compare_patches);
    g_autoptr(GPtrArray) pieces = bk_data_array_new();
    size_t done = 0;
    for (guint i = 0; i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        g_ptr_array_add(pieces, bk_data_slice(image, done, patch->at - done));
        g_ptr_array_add(pieces, bk_data_ref(patch->data));
        done = patch->at + bk_data_size(patch->data);
    }
    g_ptr_array_add(pieces, bk_data_slice(image, done, bk_data_size(image) - done));
    return bk_data_join((BkData *const *)pieces->pdata, pieces->len);
}

BkData *bk_disk_write(const BkDisk *disk, const GArray *changes, BkDiag *diag) {
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(Patch));
    g_array_set_clear_func(patches, clear_patch);
    g_autoptr(BkDiag) faults = bk_diag_new();
    for (guint i = 0; i < disk->volumes->len; i++)
        write_volume(&(Writer){disk, bk_disk_volume(disk, i), .patches = patches, faults}, changes);
    bool ok = bk_diag_errors(faults) == 0;
    bk_diag_drain(faults, diag);
    return ok ? apply_patches(disk->data, patches) : NULL;
}

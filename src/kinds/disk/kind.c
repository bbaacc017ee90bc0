/* The kind `disk`. Its children are the files; a text file says which to add and remove. */
#include "base/lines.h"
#include "files/names.h"
#include "kinds/disk/disk.h"
#include "project/describe.h"

#define SUFFIX ".changes.txt"

static const char instructions[] =
    "# Files to add to this disk or to remove from it, one a line:\n"
    "#   add GAME/NEW.TXT      after putting it under that path in the disk's folder here\n"
    "#   remove GAME/OLD.DAT   * and ? are allowed\n";

static bool recognise(const BkNode *node) {
    return bk_disk_is_image(node->data);
}

static void *decode(BkNode *node, BkDiag *diag) {
    BkDisk *disk = bk_disk_open(node->data, node->path, diag);
    if (!disk)
        return NULL;
    for (guint i = 0; i < disk->files->len; i++)
        bk_node_add_child(node, bk_disk_item(disk->files, i)->path, NULL);
    BkDiskModel *model = bk_disk_model_new(disk);
    model->is_original = true;
    return model;
}

static BkData *extract(const BkNode *node, const BkNode *child, [[maybe_unused]] BkDiag *diag) {
    return bk_disk_contents(bk_disk_of(node), bk_disk_item(bk_disk_of(node)->files, child->index));
}

static bool export([[maybe_unused]] const BkNode *node, BkExport *out, BkDiag *diag) {
    return bk_export_file(out, SUFFIX, BK_FILE_TEXT, bk_data_copy(bk_span_of_text(instructions)),
                          diag);
}

static bool read_addition(BkDiskModel *model, BkImport *in, const char *path, BkPlace place,
                          BkDiag *diag) {
    g_autofree char *suffix = g_strdelimit(g_strconcat("/", path, NULL), "\\", '/');
    return bk_disk_model_add(model, path, bk_import_added(in, suffix, place, diag), place, diag);
}

/* As typed at a DOS prompt: it may be in quotes, or start at the root. */
static const char *plain_path(char *path) {
    size_t length = strlen(path);
    if (length > 1 && path[0] == '"' && path[length - 1] == '"')
        path++ [length - 1] = '\0';
    path += path[0] == '.' && path[1] && strchr("/\\", path[1]);
    return path + strspn(path, "/\\");
}

/* Removals go first, so that a file may take the name of one, whatever the order of the lines. */
static bool read_lines(BkDiskModel *model, BkImport *in, char **lines, bool removing,
                       BkDiag *diag) {
    bool ok = true;
    for (uint32_t i = 0; lines[i]; i++) {
        BkPlace place = bk_at_line(bk_import_name(in, SUFFIX), i + 1);
        const char *line = g_strstrip(lines[i]);
        g_autofree char *verb = g_ascii_strdown(line, (gssize)strcspn(line, " \t"));
        g_autofree char *rest = g_strchug(g_strdup(line + strlen(verb)));
        const char *path = plain_path(rest);
        if (*path && strcmp(verb, "remove") == 0)
            ok &= !removing || bk_disk_model_remove(model, path, place, diag);
        else if (*path && strcmp(verb, "add") == 0)
            ok &= removing || read_addition(model, in, path, place, diag);
        else if (removing && *line && *line != '#')
            ok = bk_error(diag, place, "wanted 'add PATH' or 'remove PATH', found '%s'", line);
    }
    return ok;
}

static void *import(const BkNode *node, BkImport *in, BkDiag *diag) {
    g_autofree char *text = bk_import_text(in, SUFFIX, diag);
    if (!text)
        return NULL;
    g_autofree char **lines = bk_split_lines(text);
    BkDiskModel *model = bk_disk_model_new(bk_disk_of(node));
    bool ok = read_lines(model, in, lines, true, diag);
    if (!read_lines(model, in, lines, false, diag) || !ok)
        g_clear_pointer(&model, bk_disk_model_free);
    return model;
}

/* One of the two is always the original, which has none. */
static bool equal(const void *a, const void *b) {
    return ((const BkDiskModel *)a)->changes->len == ((const BkDiskModel *)b)->changes->len;
}

static bool is_added(const BkDiskModel *model, const char *path) {
    g_autofree char *folded = bk_name_fold(path);
    return g_hash_table_contains(model->added, folded);
}

/* Owned, but its items are borrowed: the model's changes and the files that were built. */
static GArray *gather_changes(const BkNode *node, const BkDiskModel *model, bool all,
                              BkDiag *diag) {
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(BkDiskChange));
    g_array_append_vals(changes, model->changes->data, model->changes->len);
    bool ok = true;
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        /* A raw file that is added again is read from the very file that was edited. */
        bool kept = child->kind == &bk_kind_raw && is_added(model, child->given_name);
        if (model->removed[i] && child->built && !all && !kept)
            ok = bk_error(diag, bk_at(child->path),
                          "this is edited, and also to be removed; undo one of the two");
        if (model->removed[i] || !(child->built || all))
            continue;
        BkDiskChange change = {i, NULL, bk_node_output(child, diag), bk_at(child->path)};
        g_array_append_val(changes, change);
    }
    return ok ? g_steal_pointer(&changes) : NULL;
}

static bool encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    g_autoptr(GArray) changes = gather_changes(node, model, encoder->forced, diag);
    return changes && bk_encoder_put(encoder, bk_disk_write(bk_disk_of(node), changes, diag), diag);
}

static bool holds(const BkDisk *disk, int64_t index, BkData *wanted) {
    g_autoptr(BkData) found =
        index < 0 ? NULL : bk_disk_contents(disk, bk_disk_item(disk->files, (size_t)index));
    return found && bk_data_equal(found, wanted);
}

/* Every file is compared, since a fault in allocating would show in those that were not edited.
 * The files that stay keep their order. */
static bool recheck(const BkNode *node, const void *item, BkEncoder *encoder, BkDiag *diag) {
    const BkDiskModel *model = item;
    g_autoptr(BkDisk) built = bk_disk_open(bk_node_output(encoder->host, diag), node->path, NULL);
    if (!built)
        return false;
    guint next = 0, wanted = 0;
    for (guint i = 0; i < model->changes->len; i++) {
        const BkDiskChange *change = &g_array_index(model->changes, BkDiskChange, i);
        wanted += change->file < 0;
        if (change->file < 0 && !holds(built, bk_disk_find(built, change->path), change->contents))
            return false;
    }
    for (guint i = 0; i < node->children->len; i++) {
        if (model->removed[i])
            continue;
        while (next < built->files->len && is_added(model, bk_disk_item(built->files, next)->path))
            next++;
        BkNode *child = bk_node_child(node, i);
        if (next == built->files->len ||
            strcmp(bk_disk_item(built->files, next)->path, child->given_name) != 0 ||
            !holds(built, next++, bk_node_output(child, diag)))
            return false;
        wanted++;
    }
    return wanted == built->files->len;
}

static bool describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    const BkDisk *disk = bk_disk_of(node);
    bk_show_fact(out, "Format", "%s", disk->format);
    bk_show_table(out, "Volumes",
                  (const char *[]){"Path", "File system", "Cluster", "Bytes", "Free", NULL});
    for (guint i = 0; i < disk->volumes->len; i++) {
        const BkVolume *volume = bk_disk_volume(disk, i);
        const BkFatLayout *layout = &volume->layout;
        uint64_t free = 0;
        for (uint32_t cluster = BK_FAT_FIRST_CLUSTER; cluster < layout->cluster_end; cluster++)
            free += bk_fat_is_free(volume, cluster);
        bk_show_cell(out, "/%s", volume->prefix);
        bk_show_cell(out, "FAT%d", bk_fat_is_16(layout) ? 16 : 12);
        bk_show_cell(out, "%" PRIu32, layout->cluster_size);
        bk_show_cell(out, "%" PRIu64, (uint64_t)layout->declared_size * layout->cluster_size);
        bk_show_cell(out, "%" PRIu64, free * layout->cluster_size);
    }
    bk_show_table(out, "Files", (const char *[]){"Path", "Kind", "Bytes", NULL});
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *child = bk_node_child(node, i);
        bk_show_link(out, child->given_name, child, -1);
        bk_show_cell(out, "%s", (child->taken_by ? child->taken_by : child)->kind->name);
        bk_show_cell(out, "%" PRIu32, bk_disk_item(disk->files, i)->size);
    }
    return true;
}

const BkKind bk_kind_disk = {
    .name = "disk",
    .summary = "A disk image with FAT12 or FAT16: HDI, FDI, NHD, or a floppy without a header. The "
               "profile's `files` are also looked for inside it.",
    .flags = BK_KIND_CONTAINER | BK_KIND_VOLUME,
    .recognise = recognise,
    .decode = decode,
    .extract = extract,
    .free_model = bk_disk_model_free,
    .export = export,
    .import = import,
    .equal = equal,
    .encode = encode,
    .recheck = recheck,
    .describe = describe,
};

/* The functions of bunkai/archive.h. */
#include "kinds/archive/commands.h"

#include "bunkai/archive.h"
#include "files/disk.h"
#include "files/names.h"
#include "files/stage.h"
#include "files/text.h"
#include "kinds/archive/archive.h"
#include "kinds/disk/disk.h"
#include "project/match.h"
#include "project/results.h"

bool bk_archive_supply_names(BkDirect *direct, const char *path, BkDiag *diag) {
    g_autofree char *text = path ? bk_text_read(path, NULL, diag) : NULL;
    if (!text)
        return !path;
    g_auto(GStrv) names = g_strsplit(text, "\n", -1);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    for (guint i = 0; i < direct->tree->root->children->len; i++)
        bk_direct_set_option(direct, bk_node_child(direct->tree->root, i), "names",
                             (const char *const *)names);
    return true;
}

static BkNode *only_node(const BkDirect *direct) {
    return bk_node_child(direct->tree->root, 0);
}

/* The profile's first archive describes the file, whatever that is called. */
static bool adopt_profile(BkDirect *direct, const char *name, BkDiag *diag) {
    BkProfile *profile = bk_profile_open(name, diag);
    if (!profile)
        return false;
    bk_profile_free(direct->profile);
    direct->tree->profile = direct->profile = profile;
    const BkYaml *specs = bk_yaml_get(profile->root, "files");
    for (size_t i = 0; specs && i < specs->count; i++) {
        if (bk_is_archive_kind(bk_profile_kind(specs->items[i]))) {
            only_node(direct)->options = specs->items[i];
            return true;
        }
    }
    return bk_error(diag, bk_at(name), "this profile describes no archive; choose another");
}

/* Takes `data`. */
static BkDirect *plant(const BkArchiveOptions *options, const char *profile, BkData *data,
                       BkDiag *diag) {
    g_autofree char *name = g_path_get_basename(options->path);
    BkGame *game = bk_game_new(options->path);
    bk_game_add(game, name, data);
    g_autoptr(BkDirect) direct = bk_direct_new(game, NULL, &options->work, diag);
    if (!direct || (profile && !adopt_profile(direct, profile, diag)) ||
        !bk_archive_supply_names(direct, options->names, diag))
        return NULL;
    only_node(direct)->kind = data && bk_disk_is_image(data) ? &bk_kind_disk : &bk_kind_archive;
    return g_steal_pointer(&direct);
}

static BkDirect *open_with(const BkArchiveOptions *options, const char *profile, BkDiag *diag) {
    BkData *data = bk_disk_read(options->path, diag);
    g_autoptr(BkDirect) direct = data ? plant(options, profile, data, diag) : NULL;
    return direct && bk_node_open(only_node(direct), diag) ? g_steal_pointer(&direct) : NULL;
}

/* The bundled profiles are consulted only when the contents leave the keys in doubt. */
static BkDirect *open_archive(const BkArchiveOptions *options, BkDiag *diag) {
    g_autoptr(BkDirect) direct = open_with(options, options->profile, diag);
    const BkArchive *archive = direct ? bk_archive_of(only_node(direct)) : NULL;
    if (!archive || options->profile || archive->variants->len == 1)
        return g_steal_pointer(&direct);
    g_autofree char *profile = bk_match_recognise(direct->game, NULL);
    return profile ? open_with(options, profile, diag) : g_steal_pointer(&direct);
}

static BkArchiveList *list_disk(const BkDisk *disk) {
    BkArchiveList *list = g_new(BkArchiveList, 1);
    *list = (BkArchiveList){disk->format, NULL, g_new(BkArchiveEntry, disk->files->len),
                            disk->files->len};
    for (size_t i = 0; i < list->count; i++) {
        const BkDiskItem *file = bk_disk_item(disk->files, i);
        const BkFatLayout *layout = &bk_disk_volume(disk, file->volume)->layout;
        list->entries[i] = (BkArchiveEntry){
            g_strdup(file->path), file->size, (uint64_t)file->clusters * layout->cluster_size,
            file->clusters ? bk_fat_cluster_at(layout, file->start) : 0};
    }
    return list;
}

BkArchiveList *bk_archive_list(const BkArchiveOptions *options, BkDiag *diag) {
    g_autoptr(BkDirect) direct = open_archive(options, diag);
    if (!direct)
        return NULL;
    const BkArchive *archive = bk_archive_of(only_node(direct));
    if (!archive)
        return list_disk(bk_disk_of(only_node(direct)));
    const BkYaml *variant =
        archive->variants->len == 1 ? bk_archive_variant(archive, 0)->spec : NULL;
    BkArchiveList *list = g_new(BkArchiveList, 1);
    *list = (BkArchiveList){archive->format->name, variant ? g_strdup(variant->key) : NULL,
                            g_new(BkArchiveEntry, archive->members->len), archive->members->len};
    for (size_t i = 0; i < list->count; i++) {
        const BkMember *member = bk_archive_member(archive, i);
        list->entries[i] = (BkArchiveEntry){g_strdup(member->name), member->size,
                                            member->stored_size, member->offset};
    }
    return list;
}

void bk_archive_list_free(BkArchiveList *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++)
        g_free(list->entries[i].name);
    g_free(list->entries);
    g_free(list->variant);
    g_free(list);
}

static bool refuse_member(const BkNode *node, const char *name, BkDiag *diag) {
    return bk_error(diag, bk_at(node->path),
                    "there is no member '%s'; 'bunkai archive list' shows those that there are",
                    name);
}

static bool choose_members(const BkNode *node, const char *const *patterns, GPtrArray *chosen,
                           BkDiag *diag) {
    size_t count = patterns ? g_strv_length((char **)patterns) : 0;
    g_autofree bool *used = g_new0(bool, count);
    for (guint i = 0; i < node->children->len; i++) {
        bool wanted = count == 0;
        for (size_t j = 0; j < count; j++)
            if (bk_name_matches(patterns[j], bk_node_child(node, i)->given_name))
                wanted = used[j] = true;
        if (wanted)
            g_ptr_array_add(chosen, bk_node_child(node, i));
    }
    bool ok = true;
    for (size_t j = 0; j < count; j++)
        ok &= used[j] || refuse_member(node, patterns[j], diag);
    return ok;
}

typedef struct Extraction {
    BkResults *results;
    GPtrArray *members;
} Extraction;

static bool extract_member(void *user, size_t index, BkDiag *diag) {
    const Extraction *job = user;
    const BkNode *member = job->members->pdata[index];
    const BkNode *node = member->parent;
    g_autoptr(BkData) data = bk_disk_of(node)
                                 ? node->kind->extract(node, member, diag)
                                 : bk_archive_unpack_member(node->model, member->index, diag);
    return data && bk_results_put(job->results, member->name, data, diag);
}

bool bk_archive_extract(const BkArchiveOptions *options, const BkExtractOptions *extract,
                        size_t *count, BkDiag *diag) {
    g_autoptr(BkDirect) direct = open_archive(options, diag);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    if (!direct || !choose_members(only_node(direct), extract->members, members, diag))
        return false;
    if (count)
        *count = members->len;
    g_autoptr(BkResults) results =
        bk_results_new(extract->folder, extract->force, direct->game, diag);
    return results &&
           bk_parallel_for(&options->work, "extracting", members->len, extract_member,
                           &(Extraction){results, members}, diag) &&
           bk_results_commit(results, diag);
}

/* The member itself is not decoded: only its stored bytes are replaced, so they may be damaged. */
static bool replace_member(BkNode *node, const char *name, const char *path, BkDiag *diag) {
    int64_t index = bk_disk_of(node) ? bk_disk_find_file(bk_disk_of(node), name)
                                     : bk_archive_find(node->model, name);
    if (index < 0)
        return refuse_member(node, name, diag);
    BkNode *member = bk_node_child(node, (size_t)index);
    BkData *data = bk_disk_read(path, diag);
    if (!data)
        return false;
    bk_data_unref(member->built);
    member->built = data;
    if (bk_node_load(member, NULL) && bk_data_equal(member->data, data))
        g_clear_pointer(&member->built, bk_data_unref);
    return true;
}

/* Neither the archive nor a file of `pairs` may be the output. */
static bool write_edited(BkDirect *direct, const char *const *pairs, const char *output,
                         BkDiag *diag) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_ptr_array_add(inputs, direct->game->path);
    for (; pairs && pairs[0] && pairs[1]; pairs += 2)
        g_ptr_array_add(inputs, (char *)pairs[1]);
    g_ptr_array_add(inputs, NULL);
    return bk_direct_build(direct, diag) &&
           bk_write_file(output, bk_node_output(only_node(direct), diag),
                         (const char *const *)inputs->pdata, diag);
}

bool bk_archive_replace(const BkArchiveOptions *options, const char *const *pairs,
                        const char *output, BkDiag *diag) {
    g_autoptr(BkDirect) direct = open_archive(options, diag);
    const BkArchive *archive = direct ? bk_archive_of(only_node(direct)) : NULL;
    if (!direct || (archive && !bk_archive_check_writable(archive, diag)))
        return false;
    bool ok = true;
    for (const char *const *pair = pairs; pair[0] && pair[1]; pair += 2)
        ok &= replace_member(only_node(direct), pair[0], pair[1], diag);
    return ok && write_edited(direct, pairs, output, diag);
}

/* One of `pairs` and `patterns` is NULL. */
static bool change_disk(const BkArchiveOptions *options, const char *const *pairs,
                        const char *const *patterns, const char *output, BkDiag *diag) {
    g_autoptr(BkDirect) direct = open_archive(options, diag);
    BkDisk *disk = direct ? bk_disk_of(only_node(direct)) : NULL;
    BkPlace place = bk_at(options->path);
    if (!disk)
        return direct && bk_error(diag, place,
                                  "wanted a disk image, found an archive; to change which members "
                                  "that has, extract it and use 'bunkai archive create'");
    BkDiskModel *model = bk_disk_model_new(disk);
    bool ok = true;
    for (const char *const *pair = pairs; pair && pair[0] && pair[1]; pair += 2)
        ok &= bk_disk_model_add(model, pair[0], bk_disk_read(pair[1], diag), place, diag);
    for (; patterns && *patterns; patterns++)
        ok &= bk_disk_model_remove(model, *patterns, place, diag);
    bk_direct_edit(only_node(direct), model);
    return ok && write_edited(direct, pairs, output, diag);
}

bool bk_archive_add_files(const BkArchiveOptions *options, const char *const *pairs,
                          const char *output, BkDiag *diag) {
    return change_disk(options, pairs, NULL, output, diag);
}

bool bk_archive_remove_files(const BkArchiveOptions *options, const char *const *patterns,
                             const char *output, BkDiag *diag) {
    return change_disk(options, NULL, patterns, output, diag);
}

static BkArchive *begin_archive(const BkNode *node, const char *format_name, BkDiag *diag) {
    const BkArchiveFormat *format = bk_archive_format_named(
        format_name ? format_name : bk_yaml_text(node->options, "format", ""), diag);
    g_autoptr(BkArchive) archive = format ? bk_archive_new(format, node, diag) : NULL;
    return archive && bk_archive_check_writable(archive, diag) ? g_steal_pointer(&archive) : NULL;
}

typedef struct Proof {
    const BkNode *node;
    BkData *const *contents;
} Proof;

static bool reads_back(void *user, size_t index, BkDiag *diag) {
    const Proof *proof = user;
    g_autoptr(BkData) found = bk_archive_unpack_member(proof->node->model, index, diag);
    return found && bk_data_equal(found, proof->contents[index]);
}

/* Reads the new archive as any other would be read. */
static bool prove(BkDirect *direct, const BkArchive *archive, BkData *const *contents,
                  BkDiag *diag) {
    BkNode *node = only_node(direct);
    const BkYaml *variant = bk_archive_variant(archive, 0)->spec;
    bk_direct_set_option(direct, node, "variant",
                         (const char *[]){variant ? variant->key : NULL, NULL});
    return (bk_node_open(node, diag) && node->children->len == archive->members->len &&
            bk_parallel_for(&direct->tree->work, "checking", node->children->len, reads_back,
                            &(Proof){node, contents}, diag)) ||
           bk_error(diag, bk_at(node->path),
                    "this does not read back as what was packed, so it was not written");
}

bool bk_archive_create(const BkArchiveOptions *options, const char *folder, const char *format,
                       BkDiag *diag) {
    g_autoptr(BkGame) source = bk_game_open(folder, diag);
    g_autoptr(BkDirect) direct = source ? plant(options, options->profile, NULL, diag) : NULL;
    g_autoptr(BkArchive) archive = direct ? begin_archive(only_node(direct), format, diag) : NULL;
    if (!archive)
        return false;
    BkNode *node = only_node(direct);
    g_autofree BkData **contents = g_new(BkData *, source->files->len);
    bool ok = true;
    for (guint i = 0; i < source->files->len; i++) {
        BkGameFile *file = source->files->pdata[i];
        ok &= (contents[i] = bk_game_file_data(file, diag)) &&
              bk_archive_enter(archive, file->name, diag);
    }
    return ok && bk_archive_choose_variant(archive, node->options, diag) &&
           (node->data = bk_archive_write(archive, contents, &options->work, diag)) &&
           prove(direct, archive, contents, diag) &&
           bk_write_file(options->path, node->data, (const char *[]){folder, NULL}, diag);
}

/* `gfx gaiji`: from a font file or a project to a new font, its strings and previews. */
#include "kinds/gaiji/gaiji.h"

#include "base/suggest.h"
#include "files/csv.h"
#include "files/names.h"
#include "files/png.h"
#include "gfx/outputs.h"
#include "project/inputs.h"
#include "project/project.h"

#define BLANK_FONT_HEAD "42 46 4E 54 1A 00 16 00 10 00 10 00 00 00 FF 00"

enum { BLANK_FONT_SIZE = 8224 };

typedef struct Job {
    const BkGaijiOptions *options;
    BkProject *project; /* or else these two: */
    BkProfile *profile;
    BkData *file;
    BkBitmapModel font;
    char *name; /* of the outputs */
    BkMenus *menus;
    BkTypeface face;
    BkDiag *diag;
} Job;

static void clear_job(Job *job) {
    bk_menus_free(job->menus);
    g_free(job->name);
    g_free(job->font.pens);
    bk_data_unref(job->file);
    bk_profile_free(job->profile);
    bk_project_free(job->project);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static bool is_wanted(const Job *job, const BkKind *kind, const char *name) {
    return kind == &bk_kind_gaiji &&
           (!job->options->node || bk_name_matches(job->options->node, name));
}

static bool refuse_source(const Job *job, const char *name) {
    const char *node = job->options->node;
    return bk_error(job->diag, bk_at(name),
                    "this has no node %s%sof kind 'gaiji'; describe the font's labels in the "
                    "profile",
                    node ? node : "", node ? " " : "");
}

static bool start_menus(Job *job, const BkYaml *spec, const BkProfile *profile, const char *path) {
    job->name = g_path_get_basename(path);
    job->name[strcspn(job->name, ".")] = '\0';
    job->face = bk_typeface_of(spec, profile);
    job->menus = bk_menus_new(spec, job->font.pens, job->diag);
    return job->menus != NULL;
}

/* Its translations are held back while its PNG is read, to be set with this job's options. */
static bool read_node(Job *job, BkNode *node) {
    GHashTable *translations = g_steal_pointer(&node->translations);
    bool imported = bk_node_import(job->project, node, job->diag);
    node->translations = translations;
    if (!imported)
        return false;
    job->font = *(const BkBitmapModel *)node->model;
    job->font.pens = bk_bitmap_pens(node->imported);
    return start_menus(job, node->options, job->project->profile, node->name) &&
           bk_menus_translate(job->menus, node, job->diag);
}

static bool open_project(Job *job) {
    const BkProjectOptions *options = &job->options->project;
    BkProject *project = job->project = bk_project_open(options, job->diag);
    if (!project || !bk_tree_open_all(project->tree, job->diag) ||
        !bk_project_find_edits(project, options->language, job->diag))
        return false;
    g_autoptr(GPtrArray) nodes = bk_tree_list(project->tree);
    for (guint i = 0; i < nodes->len; i++) {
        BkNode *node = nodes->pdata[i];
        if (is_wanted(job, node->kind, node->path))
            return read_node(job, node);
    }
    return refuse_source(job, options->folder);
}

static const BkYaml *find_spec(const Job *job, const BkYaml *specs) {
    const BkYaml *found = NULL;
    for (size_t i = 0; specs && i < specs->count && !found; i++) {
        const BkYaml *spec = specs->items[i];
        found = is_wanted(job, bk_profile_kind(spec), spec->key)
                    ? spec
                    : find_spec(job, bk_yaml_get(spec, "members"));
    }
    return found;
}

static BkData *blank_font(void) {
    GByteArray *file = g_byte_array_new();
    bk_write_hex(file, BLANK_FONT_HEAD);
    bk_write_fill(file, 0, BLANK_FONT_SIZE - file->len);
    return bk_data_take_array(file);
}

static bool open_file(Job *job) {
    const char *path = job->options->project.folder, *profile = job->options->profile;
    if (!profile)
        return bk_error(job->diag, bk_at(path),
                        "this is not a project, so name the profile that has its labels");
    job->profile = bk_profile_open(profile, job->diag);
    job->file = path ? bk_disk_read(path, job->diag) : blank_font();
    BkBitmap *bitmap = &job->font.bitmap;
    if (!job->profile || !job->file ||
        !bk_bitmap_open(bitmap, &bk_bitmap_bfnt, bk_data_span(job->file), path, job->diag) ||
        !bk_gaiji_check_font(bitmap, path, job->diag))
        return false;
    job->font.pens = bk_bitmap_pens(&job->font);
    const BkYaml *spec = find_spec(job, bk_yaml_get(job->profile->root, "files"));
    return spec ? start_menus(job, spec, job->profile, path ? path : spec->key)
                : refuse_source(job, profile);
}

static bool take_text(const Job *job, const char *pair) {
    BkMenus *menus = job->menus;
    g_autofree char *name = g_strndup(pair, strcspn(pair, "="));
    BkMenuLabel *label = bk_menus_find_label(menus, name);
    if (label && pair[strlen(name)]) {
        label->text = pair + strlen(name) + 1;
        label->place = bk_at(label->name);
        label->is_new = true;
        return true;
    }
    g_autofree const char **names = g_new0(const char *, menus->label_count + 1);
    for (size_t i = 0; i < menus->label_count; i++)
        names[i] = menus->labels[i].name;
    g_autofree char *advice = bk_suggest(name, names);
    return bk_error(job->diag, bk_at(NULL), "wanted LABEL=TEXT, found '%s'; %s", pair, advice);
}

static bool set_labels(const Job *job) {
    const BkGaijiOptions *options = job->options;
    BkMenus *menus = job->menus;
    g_autoptr(BkData) font = options->font ? bk_disk_read(options->font, job->diag) : NULL;
    BkTypeface face = {font ? font : job->face.file, font ? options->font : job->face.name,
                       options->size ? options->size : job->face.size,
                       options->bold || job->face.bold};
    bool ok = font || !options->font;
    for (const char *const *pair = options->texts; pair && *pair; pair++)
        ok &= take_text(job, *pair);
    for (size_t i = 0; i < menus->label_count; i++) {
        BkMenuLabel *label = &menus->labels[i];
        label->is_new |=
            label->is_drawn && (font || (face.file && options->allocate && !label->cells));
    }
    for (size_t i = 0; i < options->reserved_count; i++)
        for (int64_t id = 0; id < BK_GAIJI_COUNT; id++)
            menus->reserved[id] |= bk_range_holds(options->reserved[i], id);
    return ok && (options->allocate ? bk_menus_allocate : bk_menus_fit)(menus, &face, job->diag);
}

static BkData *strings_as_csv(const BkGaijiReport *report) {
    GString *out = g_string_new("name,text,column,row,ids\n");
    for (size_t i = 0; i < report->string_count; i++) {
        const BkGaijiString *string = &report->strings[i];
        g_autoptr(GString) ids = g_string_new(NULL);
        for (uint32_t cell = 0; cell < string->cells; cell++)
            g_string_append_printf(ids, "%s0x%02X", cell ? " " : "", string->ids[cell]);
        bk_csv_put_text(out, string->name);
        bk_csv_put_text(out, string->text);
        bk_csv_put_integer(out, string->column);
        bk_csv_put_integer(out, string->row);
        bk_csv_put_cell(out, ids->str);
        bk_csv_end_row(out);
    }
    return bk_data_take_string(out);
}

static void add_as_source(BkOutputs *outputs, const BkGaijiString *string) {
    GByteArray *ids = g_byte_array_new(), *place = g_byte_array_new();
    bk_write_span(ids, (BkSpan){string->ids, string->cells});
    bk_write_fill(ids, 0, 1);
    bk_write_span(place, (BkSpan){(uint8_t[]){(uint8_t)string->column, (uint8_t)string->row}, 2});
    g_autofree char *ids_name = g_strconcat("ids_", string->name, NULL);
    g_autofree char *place_name = g_strconcat("at_", string->name, NULL);
    bk_outputs_add_table(outputs, ids_name, ids, 1, BK_LITTLE);
    bk_outputs_add_table(outputs, place_name, place, 1, BK_LITTLE);
}

static void add_preview(void *outputs, const char *title, const BkPicture *picture) {
    g_autofree char *suffix = g_strconcat(".", title, ".png", NULL);
    bk_outputs_add_file(outputs, suffix, bk_png_encode(picture));
}

static bool write_outputs(const Job *job, const BkGaijiReport *report) {
    const BkGaijiOptions *options = job->options;
    BkDestination to = {.folder = options->output, .format = options->format};
    g_autoptr(BkOutputs) outputs = bk_outputs_new(&to, &(BkTarget){}, job->name);
    bk_menus_store(job->menus, job->font.pens);
    if (report->font_size || options->allocate || job->project)
        bk_outputs_add_file(outputs, ".new.bft",
                            bk_bitmap_bfnt.pack(&job->font.bitmap, job->font.pens));
    if (options->format == BK_AS_BINARY)
        bk_outputs_add_file(outputs, ".strings.csv", strings_as_csv(report));
    for (size_t i = 0; options->format != BK_AS_BINARY && i < report->string_count; i++)
        add_as_source(outputs, &report->strings[i]);
    bk_menus_preview(job->menus, add_preview, outputs);
    g_autoptr(GPtrArray) inputs = bk_inputs_new();
    if (options->project.folder)
        bk_inputs_add(inputs, options->project.folder);
    if (job->project)
        bk_inputs_add_game(inputs, job->project->game);
    return bk_outputs_write(outputs, bk_inputs_paths(inputs), job->diag);
}

BkGaijiReport *bk_gfx_gaiji(const BkGaijiOptions *options, BkDiag *diag) {
    g_auto(Job) job = {options, .diag = diag};
    const char *source = options->project.folder;
    if (!(source && bk_is_project(source) ? open_project : open_file)(&job) || !set_labels(&job))
        return NULL;
    g_autoptr(BkGaijiReport) report = bk_menus_survey(job.menus);
    return !options->output || write_outputs(&job, report) ? g_steal_pointer(&report) : NULL;
}

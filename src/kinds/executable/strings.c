/* The strings that were found in an executable, through the catalogue. The model is a BkText. */
#include "base/number.h"
#include "kinds/executable/conversions.h"
#include "kinds/executable/freedom.h"
#include "kinds/executable/spare.h"

typedef struct Strings {
    BkText text;
    BkRanges *spare;  /* the addresses of free space */
    GArray *freedoms; /* BkFreedom, for all of the program's strings */
    GArray *sources;  /* guint: which of those each of `text.strings` is */
    BkCharset *wide;
    GArray *pieces; /* BkPointerPiece */
} Strings;

/* One string, while it is encoded. */
typedef struct Job {
    const BkNode *host;
    const Strings *strings;
    const BkString *string;
    const BkFoundString *found;
    const BkFreedom *freedom;
    const BkTranslation *translation; /* may be NULL */
    BkDiag *diag;
} Job;

static Job job_for(const BkNode *node, guint index, BkDiag *diag) {
    const Strings *strings = node->model;
    guint source = g_array_index(strings->sources, guint, index);
    const BkString *string = bk_text_string(&strings->text, index);
    return (Job){node->parent,
                 strings,
                 string,
                 bk_program_string(node->parent->model, source),
                 &g_array_index(strings->freedoms, BkFreedom, source),
                 bk_node_translation(node, string->id),
                 diag};
}

static void strings_free(void *model) {
    Strings *strings = model;
    g_clear_pointer(&strings->spare, g_array_unref);
    g_clear_pointer(&strings->freedoms, g_array_unref);
    g_clear_pointer(&strings->sources, g_array_unref);
    g_clear_pointer(&strings->pieces, g_array_unref);
    bk_charset_free(strings->wide);
    bk_text_free(&strings->text);
}

static bool has_words(const char *text) {
    size_t letters = 0;
    for (; *text && letters < 2; text++)
        letters = g_ascii_isalpha(*text) || (uint8_t)*text >= 0x80 ? letters + 1 : 0;
    return letters == 2;
}

static void add_string(BkNode *node, Strings *strings, guint source) {
    const BkProgramFile *program = node->parent->model;
    const BkFoundString *found = bk_program_string(program, source);
    BkText *text = &strings->text;
    BkRange range =
        bk_range_sized(bk_executable_offset(program->executable, found->address), found->size);
    if (!has_words(found->text) ||
        bk_executable_offset(program->executable, (int64_t)found->address + found->size - 1) !=
            range.last)
        return;
    BkCharset *charset = found->is_wide ? strings->wide : text->format.charset;
    g_autoptr(GString) decoded = g_string_new(NULL);
    bk_charset_decode(charset,
                      bk_span_cut(bk_data_span(node->parent->data), (size_t)range.first,
                                  found->size - (found->is_wide ? 2 : 1)),
                      decoded);
    g_autofree char *tagged = bk_charset_tag_edges(charset, decoded->str);
    BkString string = {bk_arena_printf(text->arena, "0x%04" PRIX32, found->address),
                       bk_arena_copy(text->arena, tagged), range};
    g_array_append_val(text->strings, string);
    g_array_append_val(strings->sources, source);
    bk_node_claim(node, range);
}

static void *strings_decode(BkNode *node, BkDiag *diag) {
    const BkProgramFile *program = node->is_part ? bk_program_of(node->parent) : NULL;
    if (!program) {
        bk_error(diag, bk_at(node->path),
                 "an executable makes its own part of kind 'strings'; use 'text' here");
        return NULL;
    }
    BkRanges *spare = bk_program_spare_addresses(node->parent);
    Strings *strings = g_new(Strings, 1);
    *strings = (Strings){{bk_arena_new(),
                          {bk_program_charset(node->parent, NULL)},
                          g_array_new(FALSE, FALSE, sizeof(BkString))},
                         spare,
                         bk_program_judge_strings(program, spare),
                         g_array_new(FALSE, FALSE, sizeof(guint)),
                         bk_charset_for_encoding("utf-16le", bk_at(NULL), NULL),
                         g_array_new(FALSE, FALSE, sizeof(BkPointerPiece))};
    for (guint i = 0; i < program->strings->len; i++)
        add_string(node, strings, i);
    for (guint i = 0; i < program->executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(program->executable, i);
        g_array_append_val(strings->pieces,
                           ((BkPointerPiece){bk_range_sized(section->offset, section->file_size),
                                             section->address}));
    }
    return strings;
}

static void strings_list(const BkNode *node, BkStrings *out) {
    for (guint i = 0; i < ((const BkText *)node->model)->strings->len; i++) {
        Job job = job_for(node, i, NULL);
        const char *limit = job.freedom->inner    ? "its end must stay where it is"
                            : job.freedom->tether ? "may not grow"
                                                  : "may grow into free space";
        g_autofree char *comment = g_strdup_printf("At 0x%04" PRIX64 ", %" PRIu32 " bytes; %s.",
                                                   job.string->range.first, job.found->size, limit);
        bk_strings_add(out, job.string->id, job.string->text, comment);
    }
}

static void *strings_import(const BkNode *node, [[maybe_unused]] BkImport *in,
                            [[maybe_unused]] BkDiag *diag) {
    Strings *strings = g_new0(Strings, 1);
    bk_text_take_translations(node, &strings->text);
    return strings;
}

static BkPlace place_of(const Job *job) {
    return job->translation ? job->translation->place
                            : bk_at_offset(job->host->path, (uint64_t)job->string->range.first);
}

/* Owned: the string with its end, or NULL. */
static GByteArray *encode_text(const Job *job) {
    const BkFoundString *found = job->found;
    g_autoptr(GByteArray) end = g_byte_array_new();
    g_autoptr(GByteArray) pad = g_byte_array_new();
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bk_write_uint(end, found->is_wide ? 2 : 1, BK_LITTLE, found->end);
    bk_write_uint(pad, end->len, BK_LITTLE, ' ');
    BkStringFormat format = {found->is_wide ? job->strings->wide
                                            : job->strings->text.format.charset,
                             BK_FRAMED_BY_END, end, pad};
    g_autofree char *text =
        job->translation ? bk_translation_prepare(job->translation, job->string->text,
                                                  job->host->options, format.charset, job->diag)
                         : g_strdup(job->string->text);
    if (!text || !bk_check_conversions(job->string->text, text, place_of(job), job->diag) ||
        !bk_string_write(&format, text, job->freedom->is_counted ? found->size : 0, bytes,
                         place_of(job), job->diag))
        return NULL;
    return g_steal_pointer(&bytes);
}

static BkSpan original_of(const Job *job) {
    return bk_span_cut(bk_data_span(job->host->data), (size_t)job->string->range.first,
                       job->found->size);
}

static bool fits_in_place(const Job *job, BkSpan bytes) {
    uint32_t inner = job->freedom->inner, size = job->found->size;
    if (inner)
        return bytes.size == size &&
               memcmp(bytes.data + inner, original_of(job).data + inner, size - inner) == 0;
    return bytes.size <= size && !job->freedom->is_shared;
}

static bool check_movable(const Job *job, size_t size) {
    const BkFreedom *freedom = job->freedom;
    if (!freedom->tether && job->strings->spare->len)
        return true;
    size_t over = size - MIN(size, job->found->size);
    g_autofree char *fault =
        freedom->inner
            ? g_strdup_printf("this must keep its size, and its bytes from byte %" PRIu32 " on",
                              freedom->inner)
        : freedom->is_shared
            ? g_strdup("this shares its end with another string, so it must move")
            : g_strdup_printf("this is %zu byte%s over; shorten it", over, bk_plural(over));
    if (!freedom->tether)
        return bk_error(
            job->diag, place_of(job),
            "%s. To let it move, give %s 'kind: %s' and a part of kind 'free' in the profile",
            fault, job->host->path, job->host->kind->name);
    g_autofree char *reason = bk_freedom_explain(freedom, job->host, job->found->address);
    return bk_error(job->diag, place_of(job), "%s. It cannot move: %s", fault, reason);
}

static BkReference reference_of(const Job *job, const BkUse *use) {
    const BkExecutable *executable = ((const BkProgramFile *)job->host->model)->executable;
    BkReference reference = {bk_pointer_format(NULL, 0),
                             bk_pointer_site(bk_executable_offset(executable, use->field_at)),
                             job->string->range.first};
    reference.format.size = use->field_size;
    if (executable->format == BK_EXE_PE)
        reference.format.pieces = job->strings->pieces;
    else
        reference.format.base = reference.target - (use->target - use->base) % BK_SEGMENT_SIZE;
    return reference;
}

/* The old bytes stay, so that a reference that was missed still finds a string. */
static void move(const Job *job, BkSpace *space, BkSpan bytes) {
    BkRange start = bk_range_sized(job->string->range.first, 1);
    BkFragment *fragment =
        bk_space_add_fragment(space, start.first, place_of(job), "the text to be moved");
    bk_write_span(fragment->bytes, bytes);
    fragment->movable = true;
    fragment->align = job->found->is_wide ? 2 : 1;
    fragment->window.last = (int64_t)bk_data_size(job->host->data) - (int64_t)bytes.size;
    bk_space_vacate(space, start);
    bk_space_carry(space, start, fragment, 0);
    for (guint i = 0; i < job->freedom->references->len; i++) {
        BkReference reference = reference_of(job, job->freedom->references->pdata[i]);
        bk_space_add_reference(space, reference);
        BkRange reach =
            reference.format.pieces ? fragment->window : bk_pointer_reach(&reference.format, 0);
        fragment->window.first = MAX(fragment->window.first, reach.first);
        if (!reference.format.pieces)
            fragment->window.last =
                MIN(fragment->window.last, reach.last + 1 - (int64_t)bytes.size);
    }
}

static bool encode_string(const Job *job, BkSpace *space, GByteArray **encoded) {
    g_autoptr(GByteArray) bytes = encode_text(job);
    if (!bytes || bk_span_equal(bk_span_of(bytes), original_of(job)))
        return bytes != NULL;
    if (fits_in_place(job, bk_span_of(bytes))) {
        GByteArray *whole =
            bk_space_add_fragment(space, job->string->range.first, place_of(job), "this text")
                ->bytes;
        bk_write_span(whole, bk_span_of(bytes));
        bk_write_fill(whole, job->found->end, job->found->size - bytes->len);
    } else if (check_movable(job, bytes->len)) {
        move(job, space, bk_span_of(bytes));
    } else {
        return false;
    }
    *encoded = g_steal_pointer(&bytes);
    return true;
}

static bool strings_encode(const BkNode *node, const void *model, BkEncoder *encoder,
                           BkDiag *diag) {
    const BkText *imported = model;
    BkSpace *space = bk_encoder_space(encoder);
    guint origins = space->origins->len;
    bool ok = true;
    for (guint i = 0; i < imported->translations->len; i++) {
        Job job = job_for(node, i, diag);
        job.translation = imported->translations->pdata[i];
        if (job.translation || encoder->forced)
            ok &= encode_string(&job, space, (GByteArray **)&imported->encoded->pdata[i]);
    }
    bool any_moves = space->origins->len > origins;
    return (!any_moves ||
            bk_program_check_spare(node->parent, ((const Strings *)node->model)->spare, diag)) &&
           ok;
}

/* Reads each changed string through each of its references, as the program would. */
static bool strings_recheck(const BkNode *node, const void *model, BkEncoder *encoder,
                            [[maybe_unused]] BkDiag *diag) {
    const BkText *imported = model;
    const BkSpace *space = bk_encoder_space(encoder);
    BkSpan built = bk_data_span(space->built);
    for (guint i = 0; i < imported->encoded->len; i++) {
        const GByteArray *wanted = imported->encoded->pdata[i];
        Job job = job_for(node, i, NULL);
        int64_t now;
        if (!wanted)
            continue;
        if (!bk_space_where(space, job.string->range.first, &now) ||
            !bk_span_holds(built, (uint64_t)now, wanted->len) ||
            memcmp(built.data + now, wanted->data, wanted->len) != 0)
            return false;
        for (guint j = 0; now != job.string->range.first && j < job.freedom->references->len; j++) {
            BkReference reference = reference_of(&job, job.freedom->references->pdata[j]);
            uint64_t stored;
            if (!bk_pointer_fetch(&reference.format, built, reference.site, &stored) ||
                bk_pointer_decode(&reference.format, stored, 0) != now)
                return false;
        }
    }
    return true;
}

static bool strings_describe(const BkNode *node, BkDescription *out,
                             [[maybe_unused]] BkDiag *diag) {
    for (guint i = 0; i < ((const BkText *)node->model)->strings->len; i++) {
        g_autoptr(BkDiag) faults = bk_diag_new();
        Job job = job_for(node, i, faults);
        g_autoptr(GByteArray) bytes = job.translation ? encode_text(&job) : NULL;
        bk_show_string(
            out, &(BkShownString){job.string->id, job.found->address, job.found->size,
                                  bytes ? bytes->len : 0,
                                  job.freedom->tether || !job.strings->spare->len,
                                  bk_diag_errors(faults) ? bk_diag_get(faults, 0)->text : NULL});
    }
    return true;
}

const BkKind bk_kind_strings = {
    .name = "strings",
    .summary = "The strings that were found in an executable, translated through the project's PO "
               "file. The executable makes this part itself.",
    .flags = BK_KIND_FILLS,
    .decode = strings_decode,
    .free_model = strings_free,
    .strings = strings_list,
    .import = strings_import,
    .equal = bk_text_equal,
    .encode = strings_encode,
    .recheck = strings_recheck,
    .describe = strings_describe,
};

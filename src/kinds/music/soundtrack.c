/* The kind `soundtrack`: raw PCM behind a ZWAV header, described by a table in another file. Each
 * track is handed to its node as a WAV, made of a header and a slice. */
#include "base/order.h"
#include "files/names.h"
#include "kinds/describers.h"
#include "kinds/music/track.h"
#include "project/tree.h"

enum {
    HEAD_SIZE = 16,
    RECORD_SIZE = 52,
    NAME_SIZE = 16,
    MAX_TRACKS = 1000,
    DEFAULT_MIN_SECONDS = 4
};
enum {
    OFFSET_AT = 16,
    PRELOAD_AT = 20,
    INTRO_AT = 24,
    TOTAL_AT = 28,
    CHANNELS_AT = 34,
    RATE_AT = 36,
    BITS_AT = 46
};

typedef struct Soundtrack {
    BkNode *table;
} Soundtrack;

typedef struct Looped {
    BkSound sound; /* it ends where the loop does */
    uint64_t start;
} Looped;

static const BkKey keys[] = {
    {"min_seconds",
     BK_KEY_NUMBER,
     0,
     "a replaced track's loop is repeated until it is this long; 4 by default",
     {0, 60}},
    {},
};

static uint64_t field(const uint8_t *record, size_t at) {
    return bk_load(record + at, at == CHANNELS_AT || at == BITS_AT ? 2 : 4, BK_LITTLE);
}

static const uint8_t *record_of(const BkNode *track) {
    const Soundtrack *soundtrack = track->parent->model;
    return bk_data_span(soundtrack->table->data).data + track->index * RECORD_SIZE;
}

static BkSoundFormat format_of(const uint8_t *record) {
    return (BkSoundFormat){(uint32_t)field(record, RATE_AT), (uint32_t)field(record, CHANNELS_AT)};
}

uint64_t bk_soundtrack_offset(const BkNode *track) {
    return field(record_of(track), OFFSET_AT);
}

static bool has_usual_name(const BkNode *node) {
    return bk_name_matches("??bgm.dat", node->given_name) ||
           bk_name_matches("??bgm_tr.dat", node->given_name);
}

/* Another name is a renamed file if it is alone, and otherwise a backup. */
static bool recognise(const BkNode *node) {
    if (!node->file || !bk_span_starts(bk_data_span(node->data), bk_span_of_text("ZWAV")))
        return false;
    for (guint i = 0; i < node->parent->children->len && !has_usual_name(node); i++)
        if (has_usual_name(bk_node_child(node->parent, i)))
            return false;
    return true;
}

static BkData *as_wav(const Looped *track, const char *name, BkDiag *diag) {
    return bk_wav_write(&track->sound, &(BkTags){.loop = {track->start, track->sound.frames}},
                        BK_WAV_SAMPLER, name, diag);
}

static bool add_track(BkNode *node, const uint8_t *record, BkDiag *diag) {
    g_autofree char *stored = g_strndup((const char *)record, NAME_SIZE);
    g_autofree char *name = bk_name_to_utf8(stored);
    g_autofree char *stem = bk_music_stem(name);
    BkSoundFormat format = format_of(record);
    if (node->children->len == MAX_TRACKS)
        return bk_error(diag, bk_at(node->path), "its table may have %d tracks at most",
                        MAX_TRACKS);
    if (!bk_sound_format_check(format, name, diag))
        return false;
    uint64_t offset = field(record, OFFSET_AT), size = bk_frame_size(format);
    Looped track = {{format, field(record, TOTAL_AT) / size}, field(record, INTRO_AT) / size};
    if (field(record, BITS_AT) != 16 || track.start >= track.sound.frames || offset < HEAD_SIZE)
        return bk_error(diag, bk_at(node->path),
                        "the table does not give %s as 16-bit audio with a loop; it is damaged",
                        name);
    if (offset + track.sound.frames * size > bk_data_size(node->data))
        return bk_error(
            diag, bk_at(node->path),
            "%s ends at byte %" PRIu64
            ", but this has %zu; it is cut short, or belongs to another version of the game",
            name, offset + track.sound.frames * size, bk_data_size(node->data));
    track.sound.pcm = bk_data_slice(node->data, offset, track.sound.frames * size);
    BkData *wav = as_wav(&track, name, diag);
    bk_sound_clear(&track.sound);
    if (wav)
        bk_node_add_child(node, stem, wav)->kind = &bk_kind_track;
    return wav != NULL;
}

static BkNode *take_table(BkNode *node, BkDiag *diag) {
    g_autofree char *stem = bk_music_stem(node->given_name);
    g_autofree char *namesake = g_strconcat(stem, ".fmt", NULL);
    BkNode *table = bk_music_find(node->tree, namesake, diag);
    if (!table && !(table = bk_music_find(node->tree, "*bgm*.fmt", diag)))
        bk_error(diag, bk_at(node->path),
                 "this needs %s, which is in the game's main archive; give the game's whole folder",
                 namesake);
    return table && bk_music_take_copies(node, table, false, diag) ? table : NULL;
}

static void *decode(BkNode *node, BkDiag *diag) {
    BkNode *table =
        node->twin_of ? ((const Soundtrack *)node->twin_of->model)->table : take_table(node, diag);
    if (!table)
        return NULL;
    BkSpan records = bk_data_span(node->twin_of && table->built ? table->built : table->data);
    for (size_t at = 0; at < records.size && records.data[at]; at += RECORD_SIZE) {
        if (!(bk_span_holds(records, at, RECORD_SIZE)
                  ? add_track(node, records.data + at, diag)
                  : bk_error(diag, bk_at_offset(table->path, at), "this record is cut short")))
            return NULL;
    }
    return g_memdup2(&(Soundtrack){table}, sizeof(Soundtrack));
}

/* The bytes are those of a track node, which always has a loop. */
static Looped from_wav(BkData *file) {
    BkWav wav;
    bk_wav_read(file, NULL, &wav, NULL);
    BkLoop loop = bk_wav_sampler_loop(file);
    wav.data.size = loop.end * wav.frame_size;
    return (Looped){bk_wav_sound(file, &wav), loop.start};
}

/* Takes track->sound. */
static bool put_track(BkNode *child, Looped *track, BkDiag *diag) {
    BkData *wav = as_wav(track, child->path, diag);
    bk_sound_clear(&track->sound);
    if (wav)
        bk_encoder_put_taken(child, wav);
    return wav != NULL;
}

/* The table has no room for an ending, and the older games rewind a track shorter than their
 * buffer. */
static bool fit_track(BkNode *child, BkDiag *diag) {
    Looped track = from_wav(child->built);
    g_auto(BkSound) once = track.sound;
    uint64_t dropped = ((const BkTrack *)bk_node_current_model(child))->sound.frames - once.frames;
    if (dropped)
        bk_note(diag, bk_at(child->path),
                "the %" PRIu64 " frames after the loop are left out, as the game never plays them",
                dropped);
    int64_t seconds = bk_yaml_int(child->parent->options, "min_seconds", DEFAULT_MIN_SECONDS);
    uint64_t least = MAX((uint64_t)seconds * once.format.rate, once.frames),
             length = once.frames - track.start;
    uint32_t loops = (uint32_t)((least - track.start + length - 1) / length);
    if (loops > 1)
        bk_note(diag, bk_at(child->path),
                "the loop is stored %" PRIu32 " times, as the game needs %" PRId64
                " seconds of audio",
                loops, seconds);
    return bk_sound_render(&once, (BkLoop){track.start, once.frames}, loops, 0, &track.sound,
                           diag) &&
           put_track(child, &track, diag);
}

/* TH13 jumps between NAME and NAMEb at equal times; they are known by having equal times now. */
static bool are_partners(const BkNode *a, const BkNode *b) {
    const uint8_t *first = record_of(a), *second = record_of(b);
    uint64_t speed_a = field(first, RATE_AT) * field(first, CHANNELS_AT),
             speed_b = field(second, RATE_AT) * field(second, CHANNELS_AT);
    return g_str_has_prefix(b->given_name, a->given_name) &&
           strcmp(b->given_name + strlen(a->given_name), "b") == 0 &&
           field(first, TOTAL_AT) * speed_b == field(second, TOTAL_AT) * speed_a;
}

static bool same_time(uint64_t a, uint64_t rate_a, uint64_t b, uint64_t rate_b) {
    return MAX(a * rate_b, b * rate_a) - MIN(a * rate_b, b * rate_a) <= MAX(rate_a, rate_b);
}

static bool in_step(BkNode *a, BkNode *b) {
    Looped first = from_wav(bk_node_output(a, NULL)), second = from_wav(bk_node_output(b, NULL));
    bk_sound_clear(&first.sound);
    bk_sound_clear(&second.sound);
    uint32_t rate_a = first.sound.format.rate, rate_b = second.sound.format.rate;
    return same_time(first.start, rate_a, second.start, rate_b) &&
           same_time(first.sound.frames, rate_a, second.sound.frames, rate_b);
}

static bool keep_in_step(BkNode *a, BkNode *b, BkDiag *diag) {
    if ((!a->built && !b->built) || in_step(a, b))
        return true;
    if (a->built && b->built)
        return bk_error(
            diag, bk_at(a->path),
            "the game jumps between this and %s, so both must have the same loop in seconds",
            b->given_name);
    BkNode *leader = a->built ? a : b, *follower = a->built ? b : a;
    Looped track = {{format_of(record_of(follower))}};
    BkAudioInfo info;
    if (!bk_audio_read(leader->built, leader->path, &track.sound, &info, diag))
        return false;
    track.start =
        MIN(info.marks.start * track.sound.format.rate / info.format.rate, track.sound.frames - 1);
    bk_warn(diag, bk_at(follower->path),
            "the game jumps between this and %s at equal times, so it now has that track's new "
            "audio too; to keep them apart, replace both, with the same loop in seconds",
            leader->given_name);
    return put_track(follower, &track, diag);
}

static bool apply_limits(const BkNode *node, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < node->children->len; i++)
        ok &= !bk_node_child(node, i)->broken &&
              (!bk_node_child(node, i)->built || fit_track(bk_node_child(node, i), diag));
    for (guint i = 0; i < node->children->len && ok; i++)
        for (guint j = 0; j < node->children->len; j++)
            if (are_partners(bk_node_child(node, i), bk_node_child(node, j)))
                ok &= keep_in_step(bk_node_child(node, i), bk_node_child(node, j), diag);
    return ok;
}

static int compare_offsets(const void *a, const void *b) {
    uint64_t left = bk_soundtrack_offset(*(BkNode *const *)a),
             right = bk_soundtrack_offset(*(BkNode *const *)b);
    return BK_ORDER(left, right);
}

/* The preload size keeps its margin over the length. */
static void describe(uint8_t *record, const Looped *track) {
    uint64_t total = bk_data_size(track->sound.pcm), old_total = field(record, TOTAL_AT);
    bk_store(record + PRELOAD_AT, 4, BK_LITTLE,
             total + MAX(field(record, PRELOAD_AT), old_total) - old_total);
    bk_store(record + INTRO_AT, 4, BK_LITTLE, track->start * bk_frame_size(track->sound.format));
    bk_store(record + TOTAL_AT, 4, BK_LITTLE, total);
}

/* Tracks keep their order, and the bytes between them. */
static BkData *lay_out(const BkNode *node, uint8_t *table) {
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    g_autoptr(GPtrArray) pieces = bk_data_array_new();
    g_ptr_array_extend(in_order, node->children, NULL, NULL);
    g_ptr_array_sort(in_order, compare_offsets);
    uint64_t read = 0, written = 0;
    for (guint i = 0; i < in_order->len; i++) {
        BkNode *child = in_order->pdata[i];
        uint8_t *record = table + child->index * RECORD_SIZE;
        uint64_t offset = field(record, OFFSET_AT), gap = MAX(offset, read) - read,
                 total = field(record, TOTAL_AT);
        Looped track = from_wav(bk_node_output(child, NULL));
        g_ptr_array_add(pieces, bk_data_slice(node->data, read, gap));
        g_ptr_array_add(pieces, track.sound.pcm);
        bk_store(record + OFFSET_AT, 4, BK_LITTLE, written + gap);
        written += gap + bk_data_size(track.sound.pcm);
        read = MAX(read, offset + total - total % bk_frame_size(track.sound.format));
        if (child->built)
            describe(record, &track);
    }
    g_ptr_array_add(pieces, bk_data_slice(node->data, read, bk_data_size(node->data) - read));
    return bk_data_join((BkData *const *)pieces->pdata, pieces->len);
}

static bool encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    BkNode *table = ((const Soundtrack *)model)->table;
    if (!apply_limits(node, diag))
        return false;
    BkSpan old = bk_data_span(table->data);
    uint8_t *records = g_memdup2(old.data, old.size);
    g_autoptr(BkData) built = lay_out(node, records);
    bk_music_put_copies(node, bk_data_take(records, old.size));
    if (bk_data_size(built) > INT32_MAX)
        return bk_error(
            diag, bk_at(node->path),
            "this would have %zu bytes, but the game can address only 2 GiB; shorten the tracks",
            bk_data_size(built));
    return bk_encoder_put(encoder, g_steal_pointer(&built), diag);
}

const BkKind bk_kind_soundtrack = {
    .name = "soundtrack",
    .summary =
        "A thbgm.dat: tracks of raw PCM, with their table, thbgm.fmt, in any archive of the game.",
    .flags = BK_KIND_CONTAINER | BK_KIND_TAKES_OTHERS,
    .keys = keys,
    .recognise = recognise,
    .decode = decode,
    .free_model = g_free,
    .encode = encode,
    .describe = bk_soundtrack_describe,
};

/* The parsers that need no game, each with what is first done to its result. */
#include "codec/charset.h"
#include "codec/midi.h"
#include "codec/patch.h"
#include "cpu/assembly.h"
#include "files/bmp.h"
#include "files/bundle.h"
#include "files/csv.h"
#include "files/kerning.h"
#include "files/png.h"
#include "files/po.h"
#include "files/text.h"
#include "files/tiled.h"
#include "files/wav.h"
#include "fuzz.h"
#include "project/catalogue.h"
#include "rng/front/routine.h"

#define NAME "input"

typedef struct Input {
    BkData *data, *sample;
    BkSpan bytes;
    const char *text, *sample_text; /* for the parsers of text */
} Input;

static void read_yaml(const Input *in, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    const BkYaml *tree = bk_yaml_parse(arena, in->text, NAME, diag);
    bk_yaml_overlay(arena, tree, tree);
}

static void read_po(const Input *in, BkDiag *diag) {
    BkRevision file = {"", NAME, in->sample_text, in->text};
    g_free(bk_catalogue_merge(&file, in->sample_text, diag));
}

static void read_csv(const Input *in, BkDiag *diag) {
    g_autoptr(BkCsv) csv = bk_csv_parse(in->text, "id", NAME, diag);
    for (guint row = 0; csv && row < csv->rows->len; row++)
        bk_csv_integer(csv, bk_csv_row(csv, row), csv->key, (BkRange){0, 9}, &(int64_t){}, diag);
    g_free(bk_csv_merge(in->sample_text, in->text, in->sample_text, "id"));
}

static void read_table(const Input *in, BkDiag *diag) {
    g_autoptr(BkCharset) charset = bk_charset_for_table(in->text, NAME, diag);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (charset) {
        bk_charset_decode(charset, in->bytes, text);
        g_assert_true(bk_charset_encode(charset, text->str, bytes, bk_at(NAME), diag));
    }
}

static void read_notes(const Input *in, BkDiag *diag) {
    g_autoptr(BkNotes) notes = bk_notes_parse(in->text, NAME, diag);
    if (notes) {
        bk_notes_set(notes, "game.bin/main", 0, "name", "old", "new", diag);
        g_free(bk_notes_write(notes));
    }
}

static void read_listing(const Input *in, BkDiag *diag) {
    const BkKind *code = bk_kind_find("code");
    BkRevision file = {"game.bin/main", NAME, in->sample_text, in->text};
    g_autoptr(BkNotes) notes = bk_notes_parse("", "notes", diag);
    code->harvest(&file, notes, diag);
    g_free(code->merge(&file, in->sample_text));
}

static void read_assembly(const Input *in, BkDiag *diag) {
    bool ok;
    g_autoptr(BkAssembly) assembly = bk_assembly_new(&bk_cpu_z80, in->text, NAME, ".", &ok, diag);
    g_autoptr(BkLink) link = bk_link_new();
    BkSpace *space = bk_link_add_space(link, NAME, in->sample);
    space->max_size = 1 << 16;
    bk_assembly_place(assembly, space, 0, NULL);
    bk_link_run(link, diag);
}

static void read_tmx(const Input *in, BkDiag *diag) {
    bk_tiled_free(bk_tiled_parse(in->text, (BkPoint){4, 4}, NAME, diag));
}

static void read_routine(const Input *in, BkDiag *diag) {
    BkRoutine *routine = bk_routine_parse(in->text, NAME, diag);
    BkSweepOptions options = {.trials = {"0..63", .max_steps = 100}, .work = {.jobs = 1}};
    bk_sweep_free(routine ? bk_sweep(routine, &options, diag) : NULL);
    bk_routine_free(routine);
}

static void read_picture(const Input *in, BkDiag *diag) {
    bk_picture_free(bk_bmp_decode(in->bytes, NAME, diag));
    bk_picture_free(bk_png_decode(in->bytes, NAME, diag));
}

static void read_kerning(const Input *in, [[maybe_unused]] BkDiag *diag) {
    bk_gpos_kerning(in->bytes, 1, 2);
    bk_gpos_kerning(in->bytes, 3, 1);
}

static void read_riff(const Input *in, BkDiag *diag) {
    BkWav wav;
    if (bk_is_wav(in->data) && bk_wav_read(in->data, NAME, &wav, diag))
        bk_wav_sampler_loop(in->data);
    bk_riff_cue_loop(in->data);
    bk_data_unref(bk_riff_move_cue_loop(in->data, (BkLoop){1, 2}));
}

static void read_ogg(const Input *in, BkDiag *diag) {
    bk_comments_loop(in->bytes);
    if (bk_is_vorbis(in->data) && bk_vorbis_info(in->data, NAME, &(BkAudioInfo){}, diag))
        bk_data_unref(bk_vorbis_retag(in->data, NAME, &(BkTags){.loop = {1, 2}}, diag));
}

static void read_midi(const Input *in, BkDiag *diag) {
    g_autoptr(BkMidi) midi = bk_is_midi(in->data) ? bk_midi_read(in->data, NAME, diag) : NULL;
    if (midi && bk_midi_seconds(midi, midi->ticks) > 0 && midi->loop_end)
        bk_data_unref(bk_midi_unroll(midi, 2));
}

/* A BPS patch gets the checksum of itself that it must end with. */
static void read_patch(const Input *in, BkDiag *diag) {
    g_autoptr(GByteArray) patch = g_byte_array_new();
    bk_write_span(patch, in->bytes);
    if (bk_span_starts(in->bytes, bk_span_of_text("BPS1"))) {
        g_autoptr(BkData) body = bk_data_slice(in->data, 0, patch->len - 4);
        bk_store(patch->data + patch->len - 4, 4, BK_LITTLE, bk_data_crc32(body));
    }
    g_autoptr(BkData) sealed = bk_data_copy(bk_span_of(patch));
    bk_data_unref(bk_patch_decode(sealed, in->sample, NAME, diag));
}

static void read_bundle(const Input *in, BkDiag *diag) {
    g_autoptr(BkGame) game = bk_game_new(NAME);
    bk_bundle_read(game, in->data, diag);
}

static const struct {
    const char *name;
    void (*read)(const Input *in, BkDiag *diag);
    bool is_text;
} parsers[] = {
    {"yaml", read_yaml, true},
    {"po", read_po, true},
    {"csv", read_csv, true},
    {"table", read_table, true},
    {"notes", read_notes, true},
    {"listing", read_listing, true},
    {"assembly", read_assembly, true},
    {"tmx", read_tmx, true},
    {"routine", read_routine, true},
    {"picture", read_picture},
    {"riff", read_riff},
    {"ogg", read_ogg},
    {"midi", read_midi},
    {"patch", read_patch},
    {"bundle", read_bundle},
    {"kerning", read_kerning},
};

void fuzz_parser(const char *name, BkData *input, BkData *sample, BkDiag *diag) {
    size_t i = 0;
    while (strcmp(parsers[i].name, name) != 0) {
        i++;
        g_assert_cmpuint(i, <, G_N_ELEMENTS(parsers));
    }
    bool is_text = parsers[i].is_text;
    BkSpan bytes = bk_data_span(input);
    g_autofree char *text = is_text ? bk_text_decode(bytes, NULL, NAME, diag) : NULL;
    g_autofree char *sample_text =
        is_text ? bk_text_decode(bk_data_span(sample), NULL, "sample", diag) : NULL;
    if (text || !is_text)
        parsers[i].read(&(Input){input, sample, bytes, text, sample_text}, diag);
}

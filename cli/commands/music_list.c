#include "music.h"

static json_t *number_if(bool known, uint64_t number) {
    return known ? json_integer((json_int_t)number) : json_null();
}

static json_t *seconds_if(bool known, double seconds) {
    return known ? json_real(seconds) : json_null();
}

static json_t *track_json(const BkTrackEntry *track) {
    bool loops = track->loop_end, placed = track->offset >= 0,
         marked = loops && placed && track->frame_size;
    uint64_t offset = (uint64_t)track->offset;
    return json_pack(
        "{ss ss? sI sI so so sI sf ss so sI so so}", "name", track->name, "title", track->title,
        "rate", (json_int_t)track->rate, "frames", (json_int_t)track->frames, "loop_start",
        number_if(loops, track->loop_start), "loop_end", number_if(loops, track->loop_end),
        "channels", (json_int_t)track->channels, "seconds", (double)track->frames / track->rate,
        "file", track->file, "offset", number_if(placed, offset), "size", (json_int_t)track->size,
        "loop_start_offset", number_if(marked, offset + track->loop_start * track->frame_size),
        "loop_end_offset", number_if(marked, offset + track->loop_end * track->frame_size));
}

static json_t *midi_json(const BkMidiEntry *midi) {
    bool loops = midi->loop_end;
    return json_pack("{ss ss? ss sI so so sf so so}", "name", midi->name, "title", midi->title,
                     "file", midi->file, "ticks", (json_int_t)midi->ticks, "loop_start",
                     number_if(loops, midi->loop_start), "loop_end",
                     number_if(loops, midi->loop_end), "seconds", midi->seconds,
                     "loop_start_seconds", seconds_if(loops, midi->loop_start_seconds),
                     "loop_end_seconds", seconds_if(loops, midi->loop_end_seconds));
}

static void print_json(const BkMusicList *list) {
    json_t *tracks = json_array(), *midi = json_array();
    for (size_t i = 0; i < list->track_count; i++)
        json_array_append_new(tracks, track_json(&list->tracks[i]));
    for (size_t i = 0; i < list->midi_count; i++)
        json_array_append_new(midi, midi_json(&list->midi[i]));
    cli_print_json(json_pack("{soso}", "tracks", tracks, "midi", midi));
}

static void print_moment(bool known, double seconds, uint64_t count) {
    uint64_t millis = (uint64_t)(seconds * 1000);
    if (known)
        printf("%3" PRIu64 ":%02d.%03d %9" PRIu64 " ", millis / 60000, (int)(millis / 1000 % 60),
               (int)(millis % 1000), count);
    else
        printf("%20s ", "-");
}

static void print_names(const char *name, const char *title) {
    g_autofree char *line = g_strdup_printf(" %-10s  %s", name, title ? title : "");
    cli_print_line(g_strchomp(line));
}

static void print_table(const BkMusicList *list) {
    if (list->track_count)
        printf("%20s %20s %20s %6s %10s  track\n", "length, frames", "loop start", "loop end",
               "rate", "offset");
    for (const BkTrackEntry *track = list->tracks; track < list->tracks + list->track_count;
         track++) {
        print_moment(true, (double)track->frames / track->rate, track->frames);
        print_moment(track->loop_end, (double)track->loop_start / track->rate, track->loop_start);
        print_moment(track->loop_end, (double)track->loop_end / track->rate, track->loop_end);
        if (track->offset < 0)
            printf("%6" PRIu32 " %10s ", track->rate, "-");
        else
            printf("%6" PRIu32 " 0x%08" PRIX64 " ", track->rate, (uint64_t)track->offset);
        print_names(track->name, track->title);
    }
    if (list->midi_count)
        printf("%s%20s %20s %20s  MIDI\n", list->track_count ? "\n" : "", "length, ticks",
               "loop start", "loop end");
    for (const BkMidiEntry *midi = list->midi; midi < list->midi + list->midi_count; midi++) {
        print_moment(true, midi->seconds, midi->ticks);
        print_moment(midi->loop_end, midi->loop_start_seconds, midi->loop_start);
        print_moment(midi->loop_end, midi->loop_end_seconds, midi->loop_end);
        print_names(midi->name, midi->title);
    }
}

static bool run(Cli *cli) {
    BkMusicOptions music = cli_music(cli);
    BkMusicList *list = bk_music_list(&music, cli->diag);
    if (!list)
        return false;
    (cli_flag(cli, "json") ? print_json : print_table)(list);
    bk_music_list_free(list);
    return true;
}

const CliCommand cli_command_music_list = {
    "music list",
    "GAME",
    "List a game's tracks, with their loops and titles",
    "bunkai music list th08",
    {cli_music_options, cli_json_options},
    run,
};

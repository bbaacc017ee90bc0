#include "codec/midi.h"

#include "base/order.h"
#include "files/wav.h"

enum {
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    CONTROLLER = 0xB0,
    PROGRAM = 0xC0,
    PRESSURE = 0xD0,
    SYSTEM = 0xF0,
    META = 0xFF
};
enum { LOOP_START = 2, LOOP_END = 4, END_OF_TRACK = 0x2F, TEMPO = 0x51 };
enum {
    DEFAULT_TEMPO = 500000,
    CHANNELS = 16,
    KEYS = 128,
    MAX_DELTA = 0x0FFFFFFF,
    MAX_SIZE = 16 << 20
};

typedef struct Event {
    uint64_t tick;
    uint32_t track;
    uint8_t status;
    BkSpan body; /* all that follows the status */
} Event;

static const Event *event_at(const BkMidi *midi, size_t index) {
    return &g_array_index(midi->events, Event, index);
}

static bool is_controller(const Event *event, uint8_t number) {
    return (event->status & 0xF0) == CONTROLLER && event->body.data[0] == number;
}

static bool is_meta(const Event *event, uint8_t type) {
    return event->status == META && event->body.data[0] == type;
}

static bool is_note_off(const Event *event) {
    return (event->status & 0xF0) == NOTE_OFF ||
           ((event->status & 0xF0) == NOTE_ON && !event->body.data[1]);
}

bool bk_is_midi(BkData *file) {
    return bk_is_riff(file, "RMID") || bk_span_starts(bk_data_span(file), bk_span_of_text("MThd"));
}

static uint32_t read_varying(BkReader *reader) {
    uint32_t value = 0;
    for (uint32_t i = 0, byte = 0x80; i < 4 && byte & 0x80; i++) {
        byte = (uint32_t)bk_read_uint(reader, 1, BK_BIG);
        value = value << 7 | (byte & 0x7F);
    }
    return value;
}

static void skip_body(BkReader *reader, uint8_t status) {
    if (status < SYSTEM) {
        bk_read_span(reader, (status & 0xF0) == PROGRAM || (status & 0xF0) == PRESSURE ? 1 : 2);
        return;
    }
    bk_read_span(reader, status == META);
    bk_read_span(reader, read_varying(reader));
}

/* Running status carries on across meta events and SysEx, as many files assume. */
static bool read_track(BkMidi *midi, BkSpan track, const char *name, BkDiag *diag) {
    BkReader reader = {track};
    Event event = {.track = midi->tracks++};
    for (uint8_t running = 0; bk_reader_left(&reader);) {
        event.tick += read_varying(&reader);
        bool has_status = bk_reader_left(&reader) && track.data[reader.position] & 0x80;
        event.status = has_status ? track.data[reader.position++] : running;
        running = event.status < SYSTEM ? event.status : running;
        size_t start = reader.position;
        skip_body(&reader, event.status);
        if (reader.overrun || !event.status)
            return bk_error(diag, bk_at(name), "track %" PRIu32 " is cut off or damaged",
                            midi->tracks);
        event.body = bk_span_cut(track, start, reader.position - start);
        midi->ticks = MAX(midi->ticks, event.tick);
        if (is_meta(&event, END_OF_TRACK))
            return true;
        g_array_append_val(midi->events, event);
    }
    bk_warn(diag, bk_at(name), "track %" PRIu32 " has no end-of-track event", midi->tracks);
    return true;
}

static bool read_chunks(BkMidi *midi, const char *name, BkDiag *diag) {
    BkReader reader = {bk_data_span(midi->file)};
    bool is_midi = bk_span_equal(bk_read_span(&reader, 4), bk_span_of_text("MThd"));
    BkReader header = {bk_read_span(&reader, bk_read_uint(&reader, 4, BK_BIG))};
    midi->format = (uint32_t)bk_read_uint(&header, 2, BK_BIG);
    uint64_t tracks = bk_read_uint(&header, 2, BK_BIG);
    midi->division = (uint32_t)bk_read_uint(&header, 2, BK_BIG);
    if (!is_midi || header.overrun || midi->format > 1 || reader.span.size > MAX_SIZE ||
        !(midi->division & (midi->division & 0x8000 ? 0xFF : 0x7FFF)))
        return bk_error(diag, bk_at(name),
                        "wanted a MIDI file of format 0 or 1, of 16 MiB at most");
    while (midi->tracks < tracks) {
        bool is_track = bk_span_equal(bk_read_span(&reader, 4), bk_span_of_text("MTrk"));
        BkSpan body = bk_read_span(&reader, bk_read_uint(&reader, 4, BK_BIG));
        if (reader.overrun)
            return bk_error(diag, bk_at(name), "track %" PRIu32 " is cut off", midi->tracks + 1);
        if (is_track && !read_track(midi, body, name, diag))
            return false;
    }
    return true;
}

static int compare_ticks(const void *a, const void *b) {
    uint64_t left = ((const Event *)a)->tick, right = ((const Event *)b)->tick;
    return BK_ORDER(left, right);
}

static bool find_loop(BkMidi *midi, const char *name, BkDiag *diag) {
    const Event *start = NULL, *end = NULL;
    for (guint i = midi->events->len; i-- > 0;) {
        start = is_controller(event_at(midi, i), LOOP_START) ? event_at(midi, i) : start;
        end = is_controller(event_at(midi, i), LOOP_END) ? event_at(midi, i) : end;
    }
    if (!end)
        return true;
    midi->loop_start = start ? start->tick : 0;
    midi->loop_end = end->tick;
    if (midi->loop_start == midi->loop_end) /* no loop: the controllers have their usual meanings */
        midi->loop_start = midi->loop_end = 0;
    return midi->loop_start <= midi->loop_end ||
           bk_error(diag, bk_at(name),
                    "the loop ends at tick %" PRIu64 " (controller 4), before it starts at %" PRIu64
                    " (controller 2)",
                    midi->loop_end, midi->loop_start);
}

BkMidi *bk_midi_read(BkData *file, const char *name, BkDiag *diag) {
    g_autoptr(BkMidi) midi = g_new0(BkMidi, 1);
    BkChunk inner =
        bk_is_riff(file, "RMID") ? bk_riff_find(file, "data") : (BkChunk){0, bk_data_size(file)};
    midi->file = bk_data_slice(file, inner.offset, inner.size);
    midi->events = g_array_new(FALSE, FALSE, sizeof(Event));
    if (!read_chunks(midi, name, diag))
        return NULL;
    g_array_sort(midi->events, compare_ticks); /* stable */
    return find_loop(midi, name, diag) ? g_steal_pointer(&midi) : NULL;
}

void bk_midi_free(BkMidi *midi) {
    if (!midi)
        return;
    g_array_unref(midi->events);
    bk_data_unref(midi->file);
    g_free(midi);
}

/* Microseconds a beat at `tick`; also gives the time until then, in microseconds times the
 * division. */
static uint32_t tempo_at(const BkMidi *midi, uint64_t tick, double *elapsed) {
    uint32_t tempo = DEFAULT_TEMPO;
    uint64_t since = 0;
    *elapsed = 0;
    for (guint i = 0; i < midi->events->len && event_at(midi, i)->tick <= tick; i++) {
        const Event *event = event_at(midi, i);
        if (!is_meta(event, TEMPO) || event->body.size != 5)
            continue;
        *elapsed += (double)(event->tick - since) * tempo;
        since = event->tick;
        tempo = (uint32_t)bk_load(event->body.data + 2, 3, BK_BIG);
    }
    *elapsed += (double)(tick - since) * tempo;
    return tempo;
}

double bk_midi_seconds(const BkMidi *midi, uint64_t tick) {
    if (midi->division & 0x8000) /* frames a second, negated, and ticks a frame */
        return (double)tick / ((256 - (midi->division >> 8)) * (midi->division & 0xFF));
    double elapsed;
    tempo_at(midi, tick, &elapsed);
    return elapsed / midi->division / 1e6;
}

typedef struct Track {
    GByteArray *bytes;
    uint64_t tick;
} Track;

typedef struct Unroller {
    Track *tracks;
    uint32_t holder[CHANNELS][KEYS]; /* 1 + the track that holds the key down, or 0 */
} Unroller;

static void write_varying(GByteArray *out, uint64_t value) {
    for (uint32_t shift = 21; shift; shift -= 7)
        if (value >> shift)
            bk_write_uint(out, 1, BK_BIG, 0x80 | value >> shift);
    bk_write_uint(out, 1, BK_BIG, value & 0x7F);
}

static void emit(Unroller *unroller, Event event) {
    Track *track = &unroller->tracks[event.track];
    for (; event.tick - track->tick > MAX_DELTA; track->tick += MAX_DELTA) {
        write_varying(track->bytes, MAX_DELTA);
        bk_write_uint(track->bytes, 3, BK_BIG, 0xFF0100); /* an empty text */
    }
    write_varying(track->bytes, event.tick - track->tick);
    track->tick = event.tick;
    bk_write_uint(track->bytes, 1, BK_BIG, event.status);
    bk_write_span(track->bytes, event.body);
    if (is_note_off(&event) || (event.status & 0xF0) == NOTE_ON)
        unroller->holder[event.status & 15][event.body.data[0] % KEYS] =
            is_note_off(&event) ? 0 : event.track + 1;
}

/* Notes that stop exactly at the loop's end belong to the pass before it. The marks are left out.
 */
static void emit_pass(Unroller *unroller, const BkMidi *midi, uint64_t from, uint64_t delay) {
    for (guint i = 0; i < midi->events->len && event_at(midi, i)->tick <= midi->loop_end; i++) {
        Event event = *event_at(midi, i);
        if (event.tick < from || is_controller(&event, LOOP_START) ||
            is_controller(&event, LOOP_END) ||
            (event.tick == midi->loop_end && !is_note_off(&event)))
            continue;
        event.tick += delay;
        emit(unroller, event);
    }
}

BkData *bk_midi_unroll(const BkMidi *midi, uint32_t loops) {
    g_autofree Track *tracks = g_new0(Track, midi->tracks);
    for (size_t i = 0; i < midi->tracks; i++)
        tracks[i].bytes = g_byte_array_new();
    Unroller unroller = {tracks};
    uint64_t length = midi->loop_end - midi->loop_start, end = midi->loop_start + loops * length;
    uint8_t tempo[5] = {TEMPO, 3};
    bk_store(tempo + 2, 3, BK_BIG, tempo_at(midi, midi->loop_start, &(double){}));
    emit_pass(&unroller, midi, 0, 0);
    for (uint32_t pass = 1; pass < loops; pass++) {
        emit(&unroller, (Event){midi->loop_start + pass * length, 0, META, {tempo, sizeof tempo}});
        emit_pass(&unroller, midi, midi->loop_start, pass * length);
    }
    for (uint32_t i = 0; i < CHANNELS * KEYS; i++)
        if (unroller.holder[i / KEYS][i % KEYS])
            emit(&unroller, (Event){end,
                                    unroller.holder[i / KEYS][i % KEYS] - 1,
                                    (uint8_t)(NOTE_OFF | i / KEYS),
                                    {(uint8_t[]){i % KEYS, 0}, 2}});
    GByteArray *out = g_byte_array_new();
    bk_write_span(out, bk_span_of_text("MThd"));
    bk_write_uint(out, 4, BK_BIG, 6);
    bk_write_uint(out, 6, BK_BIG,
                  (uint64_t)midi->format << 32 | midi->tracks << 16 | midi->division);
    for (uint32_t i = 0; i < midi->tracks; i++) {
        emit(&unroller, (Event){end, i, META, {(uint8_t[]){END_OF_TRACK, 0}, 2}});
        bk_write_span(out, bk_span_of_text("MTrk"));
        bk_write_uint(out, 4, BK_BIG, tracks[i].bytes->len);
        bk_write_span(out, bk_span_of(tracks[i].bytes));
        g_byte_array_unref(tracks[i].bytes);
    }
    return bk_data_take_array(out);
}

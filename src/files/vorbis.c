/* Ogg Vorbis: what a file holds, new tags for it, and encoding. */
#include "files/audio.h"
#include "files/spool.h"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisenc.h>
#include <vorbis/vorbisfile.h>

/* The serial number is fixed so that the same audio always gives the same file. */
enum {
    SERIAL = 0x626B,
    BLOCK = 4096,
    HEADERS = 3,
    PACKET_MAGIC_SIZE = 7,
    PAGE_HEAD = 27,
    PAGE_NUMBER_AT = 18
};
constexpr float QUALITY = 0.6F;

bool bk_is_vorbis(BkData *file) {
    g_autoptr(BkData) start =
        bk_data_slice(file, 0, MIN(bk_data_size(file), PAGE_HEAD + 1 + PACKET_MAGIC_SIZE));
    BkSpan bytes = bk_data_span(start);
    return bytes.size == PAGE_HEAD + 1 + PACKET_MAGIC_SIZE &&
           bk_span_starts(bytes, bk_span_of_text("OggS")) &&
           memcmp(bytes.data + PAGE_HEAD + 1, "\1vorbis", PACKET_MAGIC_SIZE) == 0;
}

static bool refuse(const char *name, BkDiag *diag) {
    return bk_error(diag, bk_at(name),
                    "wanted one whole Ogg Vorbis stream; this is cut short or damaged");
}

/* False at the end, and for anything but a whole page. The page borrows the reader's bytes. */
static bool read_page(BkReader *reader, ogg_page *page) {
    BkSpan head = bk_read_span(reader, PAGE_HEAD);
    if (!bk_span_starts(head, bk_span_of_text("OggS")))
        return false;
    BkSpan sizes = bk_read_span(reader, head.data[PAGE_HEAD - 1]);
    size_t size = 0;
    for (size_t i = 0; i < sizes.size; i++)
        size += sizes.data[i];
    BkSpan body = bk_read_span(reader, size);
    *page = (ogg_page){(uint8_t *)head.data, (long)(PAGE_HEAD + sizes.size), (uint8_t *)body.data,
                       (long)body.size};
    return !reader->overrun;
}

/* Gives the page a header of its own, with that number and a fresh checksum. */
static void renumber(ogg_page *page, uint8_t head[PAGE_HEAD + UINT8_MAX], uint32_t number) {
    page->header = memcpy(head, page->header, (size_t)page->header_len);
    bk_store(head + PAGE_NUMBER_AT, 4, BK_LITTLE, number);
    ogg_page_checksum_set(page);
}

static bool is_intact(ogg_page page) {
    uint8_t head[PAGE_HEAD + UINT8_MAX];
    const uint8_t *stored = page.header;
    renumber(&page, head, (uint32_t)ogg_page_pageno(&page));
    return memcmp(head, stored, PAGE_HEAD) == 0;
}

typedef struct Headers {
    ogg_stream_state stream;
    vorbis_info info;
    vorbis_comment comments;
    ogg_packet packets[HEADERS]; /* with owned bytes */
} Headers;

static void headers_clear(Headers *headers) {
    ogg_stream_clear(&headers->stream);
    vorbis_comment_clear(&headers->comments);
    vorbis_info_clear(&headers->info);
    for (size_t i = 0; i < HEADERS; i++)
        g_free(headers->packets[i].packet);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Headers, headers_clear)

/* Leaves the reader after the page that ends the headers. */
static bool read_headers(BkReader *reader, Headers *headers) {
    vorbis_info_init(&headers->info);
    size_t count = 0;
    for (ogg_page page; count < HEADERS && read_page(reader, &page);) {
        if (ogg_stream_check(&headers->stream))
            ogg_stream_init(&headers->stream, ogg_page_serialno(&page));
        ogg_stream_pagein(&headers->stream, &page);
        for (ogg_packet packet;
             count < HEADERS && ogg_stream_packetout(&headers->stream, &packet) == 1; count++) {
            if (vorbis_synthesis_headerin(&headers->info, &headers->comments, &packet) != 0)
                return false;
            packet.packet = g_memdup2(packet.packet, (gsize)packet.bytes);
            headers->packets[count] = packet;
        }
    }
    return count == HEADERS;
}

static size_t input_read(void *out, size_t size, size_t count, void *user) {
    BkSpan bytes = bk_read_span(user, MIN(size * count, bk_reader_left(user)));
    memcpy(out, bytes.data, bytes.size);
    return bytes.size / size;
}

static int input_seek(void *user, ogg_int64_t offset, int whence) {
    BkReader *reader = user;
    size_t base = whence == SEEK_SET   ? 0
                  : whence == SEEK_CUR ? reader->position
                                       : reader->span.size;
    reader->position = MIN(base + (size_t)offset, reader->span.size);
    return 0;
}

static long input_tell(void *user) {
    return (long)((BkReader *)user)->position;
}

bool bk_vorbis_info(BkData *file, const char *name, BkAudioInfo *info, BkDiag *diag) {
    g_auto(Headers) headers = {};
    BkReader reader = {bk_data_span(file)};
    bool ok = read_headers(&reader, &headers);
    for (ogg_page page; ok && bk_reader_left(&reader) >= PAGE_HEAD && read_page(&reader, &page);)
        ok = is_intact(page);
    OggVorbis_File stream;
    if (!ok || reader.overrun ||
        ov_open_callbacks(&(BkReader){reader.span}, &stream, NULL, 0,
                          (ov_callbacks){input_read, input_seek, NULL, input_tell}) != 0)
        return refuse(name, diag);
    ogg_int64_t frames = ov_streams(&stream) == 1 ? ov_pcm_total(&stream, 0) : -1;
    ov_clear(&stream);
    const ogg_packet *comments = &headers.packets[1];
    *info = (BkAudioInfo){{(uint32_t)headers.info.rate, (uint32_t)headers.info.channels},
                          (uint64_t)frames,
                          bk_comments_loop((BkSpan){comments->packet + PACKET_MAGIC_SIZE,
                                                    (size_t)comments->bytes - PACKET_MAGIC_SIZE})};
    return frames < 0 ? refuse(name, diag) : bk_sound_format_check(info->format, name, diag);
}

static void write_page(BkSpool *out, const ogg_page *page) {
    bk_spool_add(out, (BkSpan){page->header, (size_t)page->header_len});
    bk_spool_add(out, (BkSpan){page->body, (size_t)page->body_len});
}

/* Returns the number of pages. Audio must start on a page of its own. */
static uint32_t write_headers(ogg_stream_state *stream, ogg_packet packets[HEADERS], BkSpool *out) {
    uint32_t pages = 0;
    for (size_t i = 0; i < HEADERS; i++)
        ogg_stream_packetin(stream, &packets[i]);
    for (ogg_page page; ogg_stream_flush(stream, &page); pages++)
        write_page(out, &page);
    return pages;
}

static void merge_comments(const vorbis_comment *old, const BkTags *tags, vorbis_comment *merged) {
    g_autoptr(GPtrArray) own = bk_tags_to_comments(tags);
    for (guint i = 0; i < own->len; i++)
        vorbis_comment_add(merged, own->pdata[i]);
    for (int i = 0; i < old->comments; i++) {
        const char *comment = old->user_comments[i];
        bool replaced = g_ascii_strncasecmp(comment, "LOOP", 4) == 0;
        for (guint j = 0; j < own->len; j++)
            replaced |=
                g_ascii_strncasecmp(comment, own->pdata[j], strcspn(own->pdata[j], "=") + 1) == 0;
        if (!replaced)
            vorbis_comment_add(merged, comment);
    }
}

BkData *bk_vorbis_retag(BkData *file, const char *name, const BkTags *tags, BkDiag *diag) {
    g_auto(Headers) old = {};
    g_auto(Headers) new = {};
    BkReader reader = {bk_data_span(file)};
    if (!read_headers(&reader, &old) || old.stream.lacing_returned < old.stream.lacing_fill) {
        bk_error(diag, bk_at(name),
                 "audio shares a page with this Ogg's headers, so it cannot be retagged; export it "
                 "as FLAC");
        return NULL;
    }
    ogg_packet packets[HEADERS] = {old.packets[0], {}, old.packets[2]};
    merge_comments(&old.comments, tags, &new.comments);
    vorbis_commentheader_out(&new.comments, &packets[1]);
    ogg_stream_init(&new.stream, (int)old.stream.serialno);
    g_autoptr(BkSpool) out = bk_spool_new();
    uint32_t number = write_headers(&new.stream, packets, out);
    ogg_packet_clear(&packets[1]);
    for (ogg_page page; read_page(&reader, &page); number++) {
        uint8_t head[PAGE_HEAD + UINT8_MAX];
        renumber(&page, head, number);
        write_page(out, &page);
    }
    return bk_spool_finish(out, diag);
}

/* No frames mean the end. */
static void submit(vorbis_dsp_state *encoder, const BkSound *sound, uint64_t first, size_t frames) {
    g_autoptr(BkData) block = bk_sound_slice(sound, first, frames);
    const uint8_t *pcm = bk_data_span(block).data;
    float **buffers = vorbis_analysis_buffer(encoder, BLOCK);
    size_t channels = sound->format.channels;
    for (size_t channel = 0; channel < channels; channel++)
        for (size_t i = 0; i < frames; i++)
            buffers[channel][i] = (float)bk_sample_at(pcm, i * channels + channel) / 32768;
    vorbis_analysis_wrote(encoder, (int)frames);
    if (first / BLOCK % 64 == 63)
        bk_data_rest(sound->pcm);
}

static void drain(vorbis_dsp_state *encoder, vorbis_block *block, ogg_stream_state *stream,
                  BkSpool *out) {
    while (vorbis_analysis_blockout(encoder, block) == 1) {
        vorbis_analysis(block, NULL);
        vorbis_bitrate_addblock(block);
        for (ogg_packet packet; vorbis_bitrate_flushpacket(encoder, &packet);) {
            ogg_stream_packetin(stream, &packet);
            /* Where the first audio page is also the last, decoders disagree on which end to trim.
             */
            for (ogg_page page;
                 (packet.packetno == HEADERS + 1 ? ogg_stream_flush : ogg_stream_pageout)(stream,
                                                                                          &page);)
                write_page(out, &page);
        }
    }
}

BkData *bk_vorbis_write(const BkSound *sound, const BkTags *tags, BkDiag *diag) {
    g_auto(Headers) headers = {};
    vorbis_info_init(&headers.info);
    if (vorbis_encode_init_vbr(&headers.info, (long)sound->format.channels,
                               (long)sound->format.rate, QUALITY) != 0) {
        bk_error(diag, bk_at(tags->title), "Vorbis has no mode for %" PRIu32 " Hz; use FLAC",
                 sound->format.rate);
        return NULL;
    }
    vorbis_dsp_state encoder;
    vorbis_block block;
    ogg_packet packets[HEADERS];
    vorbis_analysis_init(&encoder, &headers.info);
    vorbis_block_init(&encoder, &block);
    merge_comments(&(vorbis_comment){}, tags, &headers.comments);
    vorbis_analysis_headerout(&encoder, &headers.comments, &packets[0], &packets[1], &packets[2]);
    ogg_stream_init(&headers.stream, SERIAL);
    g_autoptr(BkSpool) out = bk_spool_new();
    write_headers(&headers.stream, packets, out);
    for (uint64_t done = 0, frames = 1; frames; done += frames) {
        frames = MIN(BLOCK, sound->frames - done);
        submit(&encoder, sound, done, frames);
        drain(&encoder, &block, &headers.stream, out);
    }
    vorbis_block_clear(&block);
    vorbis_dsp_clear(&encoder);
    return bk_spool_finish(out, diag);
}

/* Writing HTML. Text is always escaped on the way in, unless a parameter is called `html`. */
#pragma once

#include <glib.h>
#include <stdint.h>

void bk_html_text_n(GString *out, const char *text, size_t length);
void bk_html_text(GString *out, const char *text);
/* The format is markup; its arguments are escaped. */
void bk_html(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fills {{name}} in a template. Lists end with a NULL name. */
typedef struct BkSlot {
    const char *name, *text;
    const GString *html; /* instead of `text` */
} BkSlot;

/* `name` is a file in src/report/templates, without .html. */
void bk_html_template(GString *out, const char *name, const BkSlot *slots);

/* A long run of rows, cut into chunks that the browser lays out only when they come into view.
 * Once a page is large they go into <noscript>, which is not even parsed until chunks.js asks. */
typedef struct BkChunks {
    GString *out;
    const char *opening, *closing; /* markup around the rows of each chunk */
    size_t per_chunk;
    size_t rows, start; /* of the open chunk */
} BkChunks;

/* Call before writing each row to `out`. */
void bk_chunks_row(BkChunks *chunks);
void bk_chunks_end(BkChunks *chunks);

typedef struct BkWords {
    char text[32];
} BkWords;

/* "12,345" */
BkWords bk_words_count(uint64_t count);
/* "512 bytes" or "1.5 MiB" */
BkWords bk_words_size(uint64_t bytes);
/* "37%"; only none is 0% and only all is 100%. `whole` must not be 0. */
BkWords bk_words_share(uint64_t part, uint64_t whole);

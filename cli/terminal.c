/* Messages, progress and JSON. */
#include "cli.h"

#include <unistd.h>

enum { MAX_PRINTED = 200, BAR_WIDTH = 24, REDRAW_INTERVAL = 200000 };

static bool on_terminal(void) {
    return isatty(fileno(stderr)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static bool in_colour(void) {
    const char *refusal = g_getenv("NO_COLOR");
    return on_terminal() && !(refusal && *refusal);
}

static void draw_progress(void *user, const char *stage, uint64_t done, uint64_t total) {
    Cli *cli = user;
    int64_t now = g_get_monotonic_time();
    if (stage != cli->stage || done < cli->stage_done) {
        cli->stage = stage;
        cli->stage_started = now;
        cli->stage_done = done;
    }
    if (now - MAX(cli->drawn, cli->started) < REDRAW_INTERVAL || total == 0)
        return;
    cli->drawn = now;
    double share = (double)done / (double)total;
    fprintf(stderr, "\r%-10s [", stage);
    for (int i = 0; i < BAR_WIDTH; i++)
        fputc(i < share * (double)BAR_WIDTH ? '#' : '.', stderr);
    fprintf(stderr, "] %3.0f%%", share * 100);
    if (done > cli->stage_done && done <= total) {
        double each = (double)(now - cli->stage_started) / (double)(done - cli->stage_done);
        int64_t left = (int64_t)MIN(each * (double)(total - done) / G_USEC_PER_SEC, 1e12);
        fprintf(stderr, "  %" PRId64 ":%02d:%02d left", left / 3600, (int)(left / 60 % 60),
                (int)(left % 60));
    }
    fputs("\033[K", stderr);
    fflush(stderr);
}

BkWork cli_work(Cli *cli) {
    return (BkWork){(uint32_t)cli_number(cli, "jobs", 0), on_terminal() ? draw_progress : NULL,
                    cli};
}

static void print_message(const BkMessage *message) {
    static const char *const labels[] = {"note", "warning", "error"};
    static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    bool colour = in_colour();
    fprintf(stderr, "%s: %s%s:%s %s\n", *message->where ? message->where : "bunkai",
            colour ? colours[message->severity] : "", labels[message->severity],
            colour ? "\033[0m" : "", message->text);
}

void cli_print_messages(Cli *cli) {
    fflush(stdout);
    if (cli->drawn)
        fputs("\r\033[K", stderr);
    cli->drawn = 0;
    size_t count = bk_diag_count(cli->diag);
    /* A screen has a limit; a file or a pager gets everything. */
    size_t shown = on_terminal() ? MIN(count, MAX_PRINTED) : count;
    for (size_t i = 0; i < shown; i++)
        print_message(bk_diag_get(cli->diag, i));
    if (shown < count)
        fprintf(stderr, "... and %zu more; add 2>FILE to get them all\n", count - shown);
    fflush(stderr);
    cli->failed |= bk_diag_errors(cli->diag) > 0;
    bk_diag_free(cli->diag);
    cli->diag = bk_diag_new();
}

void cli_say(Cli *cli, const char *format, ...) {
    cli_print_messages(cli);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fflush(stderr);
}

void cli_print_line(const char *text) {
    for (; *text; text++)
        putchar(g_ascii_iscntrl(*text) ? '?' : *text);
    putchar('\n');
}

void cli_append_range(GString *out, BkRange range) {
    g_string_append_printf(out, "0x%04" PRIX64, range.first);
    if (range.last > range.first)
        g_string_append_printf(out, "..0x%04" PRIX64, range.last);
}

json_t *cli_json_address(int64_t address) {
    return address < 0 ? json_null() : json_integer(address);
}

void cli_print_json(json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
}

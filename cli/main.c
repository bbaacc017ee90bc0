/* What differs between systems before a command can run. */
#include "cli.h"

#ifdef G_OS_WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

enum { BUFFER_SIZE = 1 << 15 };

static bool allow_escape_codes(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* The locale stays "C", so that the C library passes UTF-8 through. */
int main(void) {
    _setmode(fileno(stdout), O_BINARY);
    _setmode(fileno(stderr), O_BINARY);
    /* Unbuffered, a console would get each byte of a character on its own. */
    setvbuf(stdout, NULL, _IOFBF, BUFFER_SIZE);
    setvbuf(stderr, NULL, _IOFBF, BUFFER_SIZE);
    if (!allow_escape_codes())
        g_setenv("TERM", "dumb", TRUE);
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    g_auto(GStrv) words = g_win32_get_command_line();
    int status = cli_dispatch(words + 1);
    fflush(stdout);
    fflush(stderr);
    SetConsoleOutputCP(code_page);
    return status;
}
#else
#include <locale.h>
#include <signal.h>

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    /* A quota then fails the write, which is reported and cleaned up like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    return cli_dispatch(argv + (argc > 0));
}
#endif

#include "bunkai/code.h"
#include "cli.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "FILE.asm", "the listing to write; standard output by default"},
    {"profile", CLI_TEXT, "NAME-or-FILE", "list the first code node of this profile"},
    {},
};

static void print_json(const BkDisassembly *result) {
    json_t *code = json_array();
    for (size_t i = 0; i < result->code_count; i++)
        json_array_append_new(code, json_pack("[II]", (json_int_t)result->code[i].first,
                                              (json_int_t)result->code[i].last));
    cli_print_json(json_pack("{so}", "code", code));
}

static bool run(Cli *cli) {
    BkDisassembleOptions disassemble = {.file = cli_argument(cli, 0),
                                        .profile = cli_text(cli, "profile"),
                                        .output = cli_text(cli, "output"),
                                        .ranges_only = cli_flag(cli, "json")};
    if (!cli_program(cli, &disassemble.program))
        return false;
    BkDisassembly *result = bk_disassemble(&disassemble, cli->diag);
    if (!result)
        return false;
    if (cli_flag(cli, "json"))
        print_json(result);
    else if (!disassemble.output)
        fputs(result->listing, stdout);
    bk_disassembly_free(result);
    return true;
}

const CliCommand cli_command_disasm = {
    "disasm",
    "FILE",
    "List Z80 code so that it assembles again, or a DOS or Windows executable for reading",
    "bunkai disasm game.bin --cpu z80 --load 0x8000 --entry 0x8000 -o game.asm",
    {options, cli_program_options, cli_json_options},
    run,
};

#include "project/starter.h"

#include "base/resources.h"
#include "codec/executable.h"
#include "project/match.h"

enum { MAX_LISTED = 100, SMALLEST_CHIP = 2048, ADDRESS_SPACE = 0x10000 };

static void write_file_key(GString *out, const char *margin, const BkGame *game, BkGameFile *file) {
    bk_yaml_quote(g_string_append(out, margin), file->name + bk_match_shared_prefix(game));
    g_string_append(out, ":\n");
}

static void write_program(GString *out, const BkGameFile *file, const BkProgram *program) {
    /* What is the size of no chip is taken for a program that is loaded into memory. */
    if (file->size % SMALLEST_CHIP && program->load + file->size < ADDRESS_SPACE)
        g_string_append_printf(out, "    max_size: 0x%04" PRIX32 "  # the file may grow to this\n",
                               ADDRESS_SPACE - program->load);
    g_string_append(out, "    parts:\n      main:  # takes whatever no other part claims\n"
                         "        kind: code\n        cpu: ");
    bk_yaml_quote(out, program->cpu);
    g_string_append(out, "\n        entries:\n");
    for (size_t i = 0; i < MAX(program->entry_count, 1); i++)
        g_string_append_printf(out, "          - 0x%04" PRIX32 "\n",
                               program->entry_count ? program->entries[i] : program->load);
}

static BkExeFormat format_of(BkGameFile *file) {
    BkData *data = bk_game_file_data(file, NULL);
    return data ? bk_executable_probe(data, file->name) : BK_EXE_NONE;
}

bool bk_starter_is_executable(BkGame *game) {
    return game->files->len == 1 && format_of(game->files->pdata[0]);
}

static void write_executable(GString *out, BkGame *game) {
    static const char *const kinds[] = {
        [BK_EXE_COM] = "com", [BK_EXE_MZ] = "mz", [BK_EXE_PE] = "pe32"};
    BkGameFile *file = game->files->pdata[0];
    write_file_key(g_string_append(out, "files:\n"), "  ", game, file);
    g_string_append_printf(
        out,
        "    kind: %s\n    # encoding: cp932\n    # parts:\n"
        "    #   spare: {kind: free, at: 0x7000..0x7FFF}  # for strings that grow\n",
        kinds[format_of(file)]);
}

static void write_single_file(GString *out, BkGame *game, const BkProgram *program) {
    BkGameFile *file = game->files->pdata[0];
    g_autofree char *sha1 = bk_data_sha1(file->data);
    write_file_key(g_string_append(out, "files:\n"), "  ", game, file);
    g_string_append_printf(out,
                           "    # size: 0x%04zX\n    # sha1: %s\n"
                           "    load: 0x%04" PRIX32 "  # the address of the first byte\n",
                           file->size, sha1, program->load);
    if (program->cpu)
        write_program(out, file, program);
    else
        g_string_append(out,
                        "    # parts:\n    #   main: {kind: code, cpu: z80, entries: [0x0000]}\n");
}

static void write_many_files(GString *out, BkGame *game) {
    g_string_append(out, "# files:\n");
    for (guint i = 0; i < MIN(game->files->len, MAX_LISTED); i++) {
        BkGameFile *file = game->files->pdata[i];
        write_file_key(out, "#   ", game, file);
        g_string_append_printf(out, "#     size: 0x%04zX\n", file->size);
    }
}

BkProfile *bk_starter_profile(BkGame *game, const BkProgram *program, BkDiag *diag) {
    if (program->cpu && game->files->len != 1) {
        bk_error(diag, bk_at(game->path),
                 "--cpu wants one file, found %u; name the program's file, or write a profile",
                 game->files->len);
        return NULL;
    }
    GString *out =
        g_string_new((const char *)bk_resource_find("src/project/starter.txt")->bytes.data);
    if (!program->cpu && bk_starter_is_executable(game))
        write_executable(out, game);
    else if (game->files->len == 1)
        write_single_file(out, game, program);
    else
        write_many_files(out, game);
    g_autoptr(GHashTable) files = bk_data_table_new();
    g_hash_table_insert(files, g_strdup("the starter profile"), bk_data_take_string(out));
    return bk_profile_load(&(BkProfileSource){.in_memory = files}, "the starter profile", diag);
}

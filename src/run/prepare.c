/* Turning a run's options into settings of the machine. */
#include "base/ranges.h"
#include "run/playthrough.h"

static BkPlace place_of(const BkPlaythrough *playthrough, const char *what, const char *text) {
    return bk_at(bk_arena_printf(playthrough->board->arena, "%s '%s'", what, text));
}

static bool add_probe(BkPlaythrough *playthrough, const BkProbe *probe, BkDiag *diag) {
    BkPlace place =
        place_of(playthrough, probe->stops ? "breakpoint" : "watchpoint", probe->addresses);
    BkFormulaScope names = bk_board_names(playthrough->board);
    BkRange addresses;
    return bk_board_range(playthrough->board, probe->addresses, place, &addresses, diag) &&
           bk_probes_add(playthrough->probes, probe, addresses, &names, place, diag);
}

static bool add_switch(BkPlaythrough *playthrough, const BkSetting *setting, BkDiag *diag) {
    return bk_controls_set_switch(playthrough->machine->controls, setting->name, setting->value,
                                  place_of(playthrough, "switch", setting->name), diag);
}

static bool add_button(BkPlaythrough *playthrough, const BkSetting *setting, BkDiag *diag) {
    return bk_controls_hold(playthrough->machine->controls, setting->name, setting->frames,
                            bk_at(NULL), diag);
}

static bool add_poke(BkPlaythrough *playthrough, const BkSetting *setting, BkDiag *diag) {
    BkPlace place = place_of(playthrough, "poke", setting->name);
    g_auto(GStrv) bytes = g_strsplit(setting->value, ",", -1);
    int64_t address, value;
    if (!bk_board_number(playthrough->board, setting->name, BK_Z80_SPACE - 1, place, &address,
                         diag))
        return false;
    for (char **byte = bytes; *byte; byte++) {
        if (!bk_board_number(playthrough->board, *byte, UINT8_MAX, place, &value, diag))
            return false;
        BkPoke poke = {(uint16_t)address++, (uint8_t)value, setting->frames};
        g_array_append_val(playthrough->pokes, poke);
    }
    return true;
}

static bool add_register(BkPlaythrough *playthrough, const BkSetting *setting, BkDiag *diag) {
    BkPlace place = place_of(playthrough, "register", setting->name);
    const BkRegisterField *field = bk_register_find(setting->name);
    int64_t value;
    if (!field)
        return bk_error(diag, place, "there is none; use af, bc, de, hl or a half, ix, iy or sp");
    if (!bk_board_number(playthrough->board, setting->value, field->mask, place, &value, diag))
        return false;
    g_array_append_val(playthrough->registers, ((BkRegisterValue){field, (uint16_t)value}));
    return true;
}

static bool add_dump(BkPlaythrough *playthrough, const BkSetting *setting, BkDiag *diag) {
    BkRange range;
    if (!bk_board_range(playthrough->board, setting->name,
                        place_of(playthrough, "dump", setting->name), &range, diag))
        return false;
    g_array_append_val(playthrough->dumps, range);
    return bk_board_may_write(playthrough->board, setting->value, diag);
}

static bool add_each(BkPlaythrough *playthrough, BkSettingList list,
                     bool (*add)(BkPlaythrough *, const BkSetting *, BkDiag *), BkDiag *diag) {
    bool ok = true;
    for (size_t i = 0; i < list.count; i++)
        ok &= add(playthrough, &list.items[i], diag);
    return ok;
}

static bool prepare_controls(BkPlaythrough *playthrough, BkDiag *diag) {
    const BkRunOptions *options = playthrough->options;
    bool ok = add_each(playthrough, options->switches, add_switch, diag);
    ok &= add_each(playthrough, options->buttons, add_button, diag);
    if (options->random)
        bk_controls_play_randomly(playthrough->machine->controls, options->seed);
    return (!options->inputs || bk_board_read_buttons(playthrough->board, options->inputs, diag)) &&
           ok;
}

bool bk_playthrough_prepare(BkPlaythrough *playthrough, BkDiag *diag) {
    const BkRunOptions *options = playthrough->options;
    BkBoard *board = playthrough->board;
    bool ok = prepare_controls(playthrough, diag);
    for (size_t i = 0; i < options->probe_count; i++)
        ok &= add_probe(playthrough, &options->probes[i], diag);
    ok &= add_each(playthrough, options->pokes, add_poke, diag);
    ok &= add_each(playthrough, options->registers, add_register, diag);
    ok &= add_each(playthrough, options->dumps, add_dump, diag);
    if (options->call)
        ok &= bk_board_number(board, options->call, BK_Z80_SPACE - 1,
                              place_of(playthrough, "routine", options->call),
                              &playthrough->routine, diag);
    if (options->snapshot)
        ok &=
            bk_board_may_write(board, options->snapshot, diag) && bk_board_load_video(board, diag);
    if (ok && options->trace)
        ok = bk_board_may_write(board, options->trace, diag) &&
             (playthrough->trace = bk_trace_open(options->trace, diag));
    return ok;
}

/* Turning a run's options into settings of the machine. */
#include "base/ranges.h"
#include "files/text.h"
#include "run/session.h"

static BkPlace place_of(const BkSession *session, const char *what, const char *text) {
    return bk_at(bk_arena_printf(session->board->arena, "%s '%s'", what, text));
}

static bool add_probe(BkSession *session, const BkProbe *probe, BkDiag *diag) {
    BkPlace place = place_of(session, probe->stops ? "breakpoint" : "watchpoint", probe->addresses);
    BkFormulaScope names = bk_board_names(session->board);
    BkRange addresses;
    return bk_board_range(session->board, probe->addresses, place, &addresses, diag) &&
           bk_probes_add(session->probes, probe, addresses, &names, place, diag);
}

static bool add_switch(BkSession *session, const BkSetting *setting, BkDiag *diag) {
    return bk_controls_set_switch(session->machine->controls, setting->name, setting->value,
                                  place_of(session, "switch", setting->name), diag);
}

static bool add_button(BkSession *session, const BkSetting *setting, BkDiag *diag) {
    return bk_controls_hold(session->machine->controls, setting->name, setting->frames, bk_at(NULL),
                            diag);
}

static bool add_poke(BkSession *session, const BkSetting *setting, BkDiag *diag) {
    BkPlace place = place_of(session, "poke", setting->name);
    g_auto(GStrv) bytes = g_strsplit(setting->value, ",", -1);
    int64_t address, value;
    if (!bk_board_number(session->board, setting->name, BK_Z80_SPACE - 1, place, &address, diag))
        return false;
    for (char **byte = bytes; *byte; byte++) {
        if (!bk_board_number(session->board, *byte, UINT8_MAX, place, &value, diag))
            return false;
        BkPoke poke = {(uint16_t)address++, (uint8_t)value, setting->frames};
        g_array_append_val(session->pokes, poke);
    }
    return true;
}

static bool add_register(BkSession *session, const BkSetting *setting, BkDiag *diag) {
    BkPlace place = place_of(session, "register", setting->name);
    const BkRegisterField *field = bk_register_find(setting->name);
    int64_t value;
    if (!field)
        return bk_error(diag, place, "there is none; use af, bc, de, hl or a half, ix, iy or sp");
    if (!bk_board_number(session->board, setting->value, field->mask, place, &value, diag))
        return false;
    g_array_append_val(session->registers, ((BkRegisterValue){field, (uint16_t)value}));
    return true;
}

static bool add_dump(BkSession *session, const BkSetting *setting, BkDiag *diag) {
    BkRange range;
    if (!bk_board_range(session->board, setting->name, place_of(session, "dump", setting->name),
                        &range, diag))
        return false;
    g_array_append_val(session->dumps, range);
    return bk_board_may_write(session->board, setting->value, diag);
}

static bool add_each(BkSession *session, BkSettingList list,
                     bool (*add)(BkSession *, const BkSetting *, BkDiag *), BkDiag *diag) {
    bool ok = true;
    for (size_t i = 0; i < list.count; i++)
        ok &= add(session, &list.items[i], diag);
    return ok;
}

static bool prepare_controls(BkSession *session, BkDiag *diag) {
    const BkRunOptions *options = session->options;
    bool ok = add_each(session, options->switches, add_switch, diag);
    ok &= add_each(session, options->buttons, add_button, diag);
    if (options->random)
        bk_controls_play_randomly(session->machine->controls, options->seed);
    if (!options->inputs)
        return ok;
    g_ptr_array_add(session->board->protected, g_strdup(options->inputs));
    g_autofree char *script = bk_text_read(options->inputs, NULL, diag);
    return script &&
           bk_controls_read_script(session->machine->controls, script, options->inputs, diag) && ok;
}

bool bk_session_prepare(BkSession *session, BkDiag *diag) {
    const BkRunOptions *options = session->options;
    BkBoard *board = session->board;
    bool ok = prepare_controls(session, diag);
    for (size_t i = 0; i < options->probe_count; i++)
        ok &= add_probe(session, &options->probes[i], diag);
    ok &= add_each(session, options->pokes, add_poke, diag);
    ok &= add_each(session, options->registers, add_register, diag);
    ok &= add_each(session, options->dumps, add_dump, diag);
    if (options->call)
        ok &= bk_board_number(board, options->call, BK_Z80_SPACE - 1,
                              place_of(session, "routine", options->call), &session->routine, diag);
    if (options->snapshot)
        ok &=
            bk_board_may_write(board, options->snapshot, diag) && bk_board_load_video(board, diag);
    if (ok && options->trace)
        ok = bk_board_may_write(board, options->trace, diag) &&
             (session->trace = bk_trace_open(options->trace, diag));
    return ok;
}

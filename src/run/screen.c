/* The picture that a dump of video memory gives. */
#include "files/png.h"
#include "run/board.h"

/* Bytes go only where the board has RAM, so a dump may span ROM, inputs and latches. */
static bool load_dump(BkBoard *board, const BkSetting *dump, BkDiag *diag) {
    BkPlace place = bk_at(dump->value);
    g_autoptr(BkData) data = bk_disk_read(dump->value, diag);
    int64_t first;
    if (!data || !bk_board_number(board, dump->name, BK_Z80_SPACE - 1, place, &first, diag))
        return false;
    bk_inputs_add(board->inputs, dump->value);
    if ((size_t)first + bk_data_size(data) > BK_Z80_SPACE)
        return bk_error(diag, place, "%zu bytes do not fit at 0x%04" PRIX64 "; check the address",
                        bk_data_size(data), first);
    BkSpan bytes = bk_data_span(data);
    bool shows = false;
    for (size_t i = 0; i < bytes.size; i++) {
        uint16_t address = (uint16_t)((size_t)first + i);
        const BkPage *page = bk_memory_page(board->machine->memory, address);
        if (page->cpu.marks[address & 0xFF] & BK_Z80_READ_ONLY)
            continue;
        bk_z80_core_poke(board->machine->core, address, bytes.data[i]);
        shows |= page->is_video;
    }
    return shows || bk_error(diag, place,
                             "none of this lies in video memory when put at 0x%04" PRIX64
                             "; give the address that it was dumped from, as FILE@ADDR",
                             first);
}

static bool set_latch(BkBoard *board, const BkSetting *setting, BkDiag *diag) {
    BkLatch *latch = bk_latches_find(&board->machine->latches, setting->name, bk_at(NULL), diag);
    return latch && bk_board_number(board, setting->value, bk_latch_value_of(latch, UINT8_MAX),
                                    bk_at(setting->name), &latch->value, diag);
}

bool bk_draw_screen(const BkScreenOptions *options, BkDiag *diag) {
    g_autoptr(BkBoard) board = bk_board_open(&options->source, diag);
    if (!board || !bk_board_load_video(board, diag))
        return false;
    bool ok = true;
    for (size_t i = 0; i < options->dumps.count; i++)
        ok &= load_dump(board, &options->dumps.items[i], diag);
    for (size_t i = 0; i < options->latches.count; i++)
        ok &= set_latch(board, &options->latches.items[i], diag);
    if (!ok)
        return false;
    g_autoptr(BkPicture) picture = bk_video_picture(board->machine->video);
    return bk_png_write(options->output, picture, bk_inputs_paths(board->inputs), diag);
}

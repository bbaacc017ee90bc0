#include "run/compare.h"

static BkMachineOutput output_at(const BkMachine *machine, guint index) {
    return index < machine->outputs->len ? g_array_index(machine->outputs, BkMachineOutput, index)
                                         : (BkMachineOutput){};
}

static bool outputs_differ(const BkMachine *a, const BkMachine *b, BkMachineOutput found[2]) {
    for (guint i = 0; i < MAX(a->outputs->len, b->outputs->len); i++) {
        BkMachineOutput left = output_at(a, i), right = output_at(b, i);
        if (left.latch && right.latch && left.value == right.value &&
            left.latch - a->latches.items == right.latch - b->latches.items)
            continue;
        found[0] = left;
        found[1] = right;
        return true;
    }
    return false;
}

static int32_t first_video_difference(const BkMachine *a, const BkMachine *b) {
    for (int32_t start = 0; start < BK_Z80_SPACE; start += BK_Z80_PAGE_SIZE) {
        const BkPage *left = bk_memory_page(a->memory, (uint16_t)start);
        const BkPage *right = bk_memory_page(b->memory, (uint16_t)start);
        if (!left->is_video || memcmp(left->cpu.bytes, right->cpu.bytes, BK_Z80_PAGE_SIZE) == 0)
            continue;
        for (int32_t i = 0;; i++)
            if (left->cpu.bytes[i] != right->cpu.bytes[i])
                return start + i;
    }
    return -1;
}

static bool pictures_differ(const BkMachine *a, const BkMachine *b) {
    g_autoptr(BkPicture) left = bk_video_picture(a->video);
    g_autoptr(BkPicture) right = bk_video_picture(b->video);
    return memcmp(left->pixels, right->pixels, bk_picture_area(left) * sizeof(BkColour)) != 0;
}

static bool prepare(BkBoard *board, BkDiag *diag) {
    if (!board->machine->outputs)
        board->machine->outputs = g_array_new(FALSE, FALSE, sizeof(BkMachineOutput));
    return !board->machine->video || bk_board_load_video(board, diag);
}

bool bk_boards_compare(BkBoard *a, BkBoard *b, int64_t frames, BkDivergence *divergence,
                       BkDiag *diag) {
    if (!prepare(a, diag) || !prepare(b, diag))
        return false;
    *divergence = (BkDivergence){BK_DIVERGED_NEVER, .address = -1};
    for (int64_t done = 0; done < frames && divergence->kind == BK_DIVERGED_NEVER; done++) {
        divergence->frame = a->machine->frame;
        bk_machine_run_frame(a->machine, false);
        bk_machine_run_frame(b->machine, false);
        /* Equal memory and outputs give equal pictures, so most frames are never drawn. */
        divergence->address = first_video_difference(a->machine, b->machine);
        if (outputs_differ(a->machine, b->machine, divergence->outputs))
            divergence->kind = BK_DIVERGED_IN_OUTPUTS;
        else if (divergence->address >= 0 && a->machine->video &&
                 pictures_differ(a->machine, b->machine))
            divergence->kind = BK_DIVERGED_IN_PICTURE;
    }
    return true;
}

/* A board's input ports, and who works them: a script, a seeded player, and the DIP switches. */
#pragma once

#include "cpu/z80_core.h"
#include "files/yaml.h"

typedef struct BkControls BkControls;

/* `spec` is a checked `machine:` section, which must outlive the controls. */
BkControls *bk_controls_new(const BkYaml *spec, BkZ80Core *core);
void bk_controls_free(BkControls *controls);

/* `name` is a switch with one of its settings, or a switch or a whole port with a number. */
bool bk_controls_set_switch(BkControls *controls, const char *name, const char *setting,
                            BkPlace place, BkDiag *diag);
bool bk_controls_hold(BkControls *controls, const char *button, BkRange frames, BkPlace place,
                      BkDiag *diag);
/* Lines of frames and buttons: "60..65 left fire". */
bool bk_controls_read_script(BkControls *controls, const char *text, const char *file,
                             BkDiag *diag);
/* Also presses the buttons that the profile lists under `random`. */
void bk_controls_play_randomly(BkControls *controls, uint32_t seed);

/* Puts the ports' values into memory. Frames must come in order, from 0. */
void bk_controls_start_frame(BkControls *controls, int64_t frame);

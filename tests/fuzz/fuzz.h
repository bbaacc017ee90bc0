/* One fuzzing program for every target in tests/fuzz_targets.py. The words that follow
 * FUZZ_SEPARATOR on its command line say what is done with each input:
 *
 *     parse PARSER SAMPLE       a parser reads it; SAMPLE is what it patches or is merged with
 *     game GAME FILE [PROFILE]  it stands in for a file of a game, which is taken apart and rebuilt
 *     command FILE WORD...      it is saved as FILE, and a command of bunkai is run
 *     mame FILE                 it is saved as FILE, a trace or comments, and read
 *     scan FILE                 it is saved as FILE and scanned; the profile found must unpack it
 */
#pragma once

#include "base/data.h"
#include "base/diag.h"

#define FUZZ_SEPARATOR "-ignore_remaining_args=1"

void fuzz_parser(const char *name, BkData *input, BkData *sample, BkDiag *diag);
/* `profile` may be NULL. */
void fuzz_game(const char *path, const char *file, const char *profile, BkData *input,
               BkDiag *diag);
void fuzz_scan(const char *path, BkData *input, BkDiag *diag);
void fuzz_mame(const char *path, BkDiag *diag);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

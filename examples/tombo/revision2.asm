; Tombo, second revision: routines and variables have moved, and two rules have changed:
; hornets come sooner, and a berry gives a life.

VARIABLES       equ $E020
OBJECTS         equ $E180
HORNET_DELAY    equ 28

        include "source/board.asm"
        include "source/variables.asm"
        include "source/system.asm"
        include "source/scenery.asm"
        include "source/commands.asm"
        include "source/berry.asm"
        include "source/reward2.asm"
        include "source/test_screen.asm"
        include "source/screens.asm"
        include "source/hornets.asm"
        include "source/dragonfly.asm"
        include "source/strings.asm"
        include "source/map.asm"

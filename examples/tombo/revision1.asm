; Tombo, first revision.

VARIABLES       equ $E000
OBJECTS         equ $E100
HORNET_DELAY    equ 40

        include "source/board.asm"
        include "source/variables.asm"
        include "source/system.asm"
        include "source/screens.asm"
        include "source/commands.asm"
        include "source/dragonfly.asm"
        include "source/hornets.asm"
        include "source/berry.asm"
        include "source/reward1.asm"
        include "source/scenery.asm"
        include "source/test_screen.asm"
        include "source/strings.asm"
        include "source/map.asm"

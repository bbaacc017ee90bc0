; The Vulgus board. Its monitor stands on its side: "along" is the hardware's x and grows upwards,
; "across" is its y and grows to the right.

IN_SYSTEM       equ $C000       ; inputs are active low
IN_PLAYER       equ $C001
IN_DIP          equ $C003
OUT_SOUND       equ $C800
OUT_SCROLL_LOW  equ $C803
OUT_CONTROL     equ $C804
OUT_PALETTE     equ $C805
OUT_SCROLL_HIGH equ $C903
SPRITE_RAM      equ $CC00
TEXT_RAM        equ $D000
TILE_RAM        equ $D800
WORK_RAM        equ $E000
STACK_TOP       equ $F000

ATTRIBUTES      equ $400        ; from a code to its attribute
NEXT_LETTER     equ $20         ; one cell to the right
TOP_LEFT        equ TEXT_RAM + 2 * NEXT_LETTER + 31

BIT_START       equ 0
BIT_COIN        equ 7
BIT_RIGHT       equ 0
BIT_LEFT        equ 1
BIT_DOWN        equ 2
BIT_UP          equ 3
BIT_FIRE        equ 4

; The art.
WHITE           equ 0
YELLOW          equ 1
CHAR_LIFE       equ $7F
SPRITE_SHIP     equ 0           ; two frames
SPRITE_HORNET   equ 2           ; two frames
SPRITE_SHOT     equ 4
SPRITE_BERRY    equ 5
SPRITE_BURST    equ 6           ; four frames

SOUND_COIN      equ 1
SOUND_SHOT      equ 2
SOUND_BURST     equ 3
SOUND_BERRY     equ 4

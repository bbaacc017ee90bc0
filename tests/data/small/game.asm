; A small game with a part of every general kind. See game.yaml.
    org 0
start:
    ld sp,$F000
    ld hl,(messages)
    call print
    ld a,($E000)
    and 1
    add a,a
    ld e,a
    ld d,0
    ld hl,modes
    add hl,de
    ld e,(hl)
    inc hl
    ld d,(hl)
    ex de,hl
    jp (hl)
modes:
    dw start, count
count:
    ld ix,$E001
    inc (ix+1)
    djnz count
    jr start
print:
    ld a,(hl)
    or a
    ret z
    out (1),a
    inc hl
    jr print

    org $80
messages:
    dw hello, bye
hello:
    db "HELLO", 0
bye:
    db "BYE", 10, "NOW", 0

    org $A0
    db "Bat", 0, 12, 0, $81, $25, $84, 0, $00
    db "Orc", 0, 44, 1, $02, $99, $8A, 0, $00

    org $C0
    dw $0000, $001F, $03E0, $7C00
    db 0, 1, 2, 3, 3, 2, 1, 0

    org $D0
    db 0, 1, 0, 1, 1, 0, $81, 0, 0, 1, 0, 1, 1, 0, 1, 0
    db $3C, $7E, $42, $42, $81, $FF, $81, $81, $A5, $81, $99, $81, $42, $42, $3C, $3C
    db $FF, $00, $81, $7E, $81, $42, $81, $42, $81, $42, $81, $42, $81, $7E, $FF, $00

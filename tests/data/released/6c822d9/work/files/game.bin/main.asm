;| game.bin/main
;| Each ;@ mark is the original address of its line. Keep the marks; new lines need none.

address_zero: equ $
messages_0080: equ 0x0080           ;@0080
mode: equ 0xE000                    ;@E000
ram_E001: equ 0xE001                ;@E001

    org 0x0000
start:
    ld sp,0xF000                    ;@0000{flow}
    ld hl,(messages_0080)           ;@0003 the first message
    call print                      ;@0006
    ld a,(mode)                     ;@0009
    and 0x03                        ;@000C
    add a,a                         ;@000E
    ld e,a                          ;@000F
    ld d,0x00                       ;@0010
    ld hl,0x001B                    ;@0012
    add hl,de                       ;@0015
    ld e,(hl)                       ;@0016
    inc hl                          ;@0017
    ld d,(hl)                       ;@0018
    ex de,hl                        ;@0019
    jp (hl)                         ;@001A

data_001B:
    defw start                      ;@001B
    defw count                   ;@001D

count:
    ld ix,ram_E001                  ;@001F{table}
    inc (ix+0x01)                   ;@0023
    djnz count                   ;@0026
    jr start                        ;@0028

; ;; Prints text
print:
    ld a,(hl)                       ;@002A{flow}
    or a                            ;@002B
    ret z                           ;@002C
    out (0x01),a                    ;@002D to the screen
    out (0x02),a ; and the printer
    inc hl                          ;@002F
    jr print                        ;@0030
    defs 0x0070-($-address_zero),0x00 ;@0032

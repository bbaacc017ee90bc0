; The state machine: three screens, each with phases of its own.

SCREEN_TITLE    equ 0
SCREEN_PLAY     equ 1
SCREEN_OVER     equ 2
PHASE_RESPAWN   equ 1

title_screen:
        ld a,(phase)
        rst $30
title_table:
        dw draw_title
        dw wait_for_start

; Goes to the first phase of screen A.
change_screen:
        ld (screen),a
        xor a
        ld (phase),a
        ret

draw_title:
        call clear_objects
        call draw_status
        ld de,SHOW_STRING * 256 + STRING_TITLE
        rst $38
        ld e,STRING_MOTTO
        rst $38

next_phase:
        ld hl,phase
        inc (hl)
        ret

wait_for_start:
        ld a,(tick)
        and $1F
        call z,blink_invitation
        ld a,(system_pressed)
        bit BIT_START,a
        ret z
        ld hl,credits
        ld a,(hl)
        or a
        ret z
        dec (hl)
        ld a,SCREEN_PLAY
        jr change_screen

blink_invitation:
        ld de,SHOW_STRING * 256 + STRING_COIN
        ld a,(credits)
        or a
        jr z,blink_string
        ld e,STRING_START
blink_string:
        ld a,(tick)
        and $20
        jp z,queue_command
        ld d,ERASE_STRING
        jp queue_command

draw_status:
        ld d,CLEAR_TEXT
        rst $38
        ld de,SHOW_STRING * 256 + STRING_SCORE
        rst $38
        ld e,STRING_TOP
        rst $38
        ld e,STRING_CREDIT
        rst $38
        ld d,SHOW_CREDITS
        rst $38
        ld de,ADD_POINTS * 256
        rst $38
        ret

clear_objects:
        ld hl,OBJECTS
        ld b,OBJECTS_SIZE
clear_object_byte:
        ld (hl),0
        inc hl
        djnz clear_object_byte
        ret

play_screen:
        ld a,(phase)
        rst $30
play_table:
        dw new_game
        dw respawn
        dw get_ready
        dw fly
        dw lose_life

new_game:
        ld a,(IN_DIP)
        and 3
        ld hl,lives_by_switch
        rst $20
        ld (lives),a
        ld hl,0
        ld (score),hl
        ld (score + 1),hl
        call draw_status
        jp next_phase

lives_by_switch:
        db 5, 1, 2, 3

respawn:
        call clear_objects
        call launch_ship
        ld d,SHOW_LIVES
        rst $38
        ld de,SHOW_STRING * 256 + STRING_READY
        rst $38
        ld a,60
        ld (phase_timer),a
        ld (hornet_timer),a
        jp next_phase

get_ready:
        ld hl,phase_timer
        dec (hl)
        ret nz
        ld de,ERASE_STRING * 256 + STRING_READY
        rst $38
        jp next_phase

fly:
        call run_ship
        call run_shots
        call run_hornets
        call run_berry
        ld a,(ship + OBJ_STATE)
        or a
        ret nz
        jp next_phase

lose_life:
        ld a,PHASE_RESPAWN
        ld (phase),a
        ld hl,lives
        dec (hl)
        ret nz
        ld a,SCREEN_OVER
        jp change_screen

game_over_screen:
        ld a,(phase)
        rst $30
game_over_table:
        dw say_game_over
        dw linger

say_game_over:
        call clear_objects
        ld d,SHOW_LIVES
        rst $38
        ld de,SHOW_STRING * 256 + STRING_OVER
        rst $38
        ld a,150
        ld (phase_timer),a
        jp next_phase

linger:
        ld hl,phase_timer
        dec (hl)
        ret nz
        ld a,SCREEN_TITLE
        jp change_screen

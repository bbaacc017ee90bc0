; Restarts, power-on, the idle loop and the frame interrupt.

        org $0000
reset:
        di
        ld sp,STACK_TOP
        jp power_on

        org $0010
vertical_blank:
        jp run_frame

        org $0018
; HL += A.
add_a_to_hl:
        add a,l
        ld l,a
        ret nc
        inc h
        ret

        org $0020
; A = byte A of the table at HL.
byte_from_table:
        rst $18
        ld a,(hl)
        ret

        org $0028
; DE = word A of the table at HL.
word_from_table:
        add a,a
        rst $18
        ld e,(hl)
        inc hl
        ld d,(hl)
        ret

        org $0030
; Jumps through entry A of the table that follows the RST.
dispatch:
        pop hl
        rst $28
        ex de,hl
        jp (hl)

        org $0038
; Queues command D with argument E for the idle loop.
queue_command:
        ld a,(queue_tail)
        ld hl,queue
        rst $18
        ld (hl),d
        inc l
        ld (hl),e
        inc a
        inc a
        and QUEUE_MASK
        ld (queue_tail),a
        ret

power_on:
        ld hl,WORK_RAM
        ld de,WORK_RAM + 1
        ld bc,$0FFF
        ld (hl),0
        ldir
        ld hl,$2B1D
        ld (random_seed),hl
        ld a,$10
        ld (top_score + 1),a
        call start_scenery
        ei

; Slow drawing is done here, between interrupts.
idle_loop:
        ld a,(queue_head)
        ld hl,queue_tail
        cp (hl)
        jr z,idle_loop
        ld hl,queue
        rst $20
        ld b,a
        inc l
        ld c,(hl)
        ld a,l
        inc a
        and QUEUE_MASK
        ld (queue_head),a
        ld hl,idle_loop
        push hl
        ld a,b
        ld hl,command_table
        rst $28
        ex de,hl
        ld a,c
        jp (hl)

run_frame:
        push af
        push bc
        push de
        push hl
        push ix
        push iy
        ld hl,sprite_copy
        ld de,SPRITE_RAM
        ld bc,SPRITE_BYTES
        ldir
        ld hl,tick
        inc (hl)
        call read_inputs
        call take_coins
        call scroll_scenery
        ld hl,end_frame
        push hl
        ld a,(screen)
        rst $30
screen_table:
        dw title_screen
        dw play_screen
        dw game_over_screen

end_frame:
        call draw_sprites
        pop iy
        pop ix
        pop hl
        pop de
        pop bc
        pop af
        ei
        ret

read_inputs:
        ld a,(IN_PLAYER)
        cpl
        ld (stick_held),a
        ld a,(system_held)
        cpl
        ld b,a
        ld a,(IN_SYSTEM)
        cpl
        ld (system_held),a
        and b
        ld (system_pressed),a
        ret

take_coins:
        ld a,(system_pressed)
        rlca
        and 1
        ld (OUT_CONTROL),a
        ret z
        ld a,SOUND_COIN
        ld (OUT_SOUND),a
        ld a,(credits)
        cp 9
        ret nc
        inc a
        ld (credits),a
        ld d,SHOW_CREDITS
        jp queue_command

; A = the next number from a 16-bit shift register. Changes HL.
random_byte:
        ld hl,(random_seed)
        push bc
        ld b,8
random_step:
        add hl,hl
        jr nc,random_next
        ld a,l
        xor $2D
        ld l,a
random_next:
        djnz random_step
        pop bc
        ld (random_seed),hl
        ld a,h
        ret

draw_sprites:
        ld hl,sprite_copy
        ld ix,ship
        ld de,OBJ_SIZE
        ld b,2 + HORNET_COUNT
draw_object:
        ld a,(ix + OBJ_SPRITE)
        ld (hl),a
        inc hl
        ld a,(ix + OBJ_COLOUR)
        ld (hl),a
        inc hl
        ld a,(ix + OBJ_STATE)
        or a
        jr z,place_object
        ld a,(ix + OBJ_ACROSS)
place_object:
        ld (hl),a
        inc hl
        ld a,(ix + OBJ_ALONG)
        ld (hl),a
        inc hl
        add ix,de
        djnz draw_object
        jp draw_shots

; Carry if the object at IX is within 12 pixels of the point along D, across E.
is_touching:
        ld a,(ix + OBJ_ALONG)
        sub d
        add a,11
        cp 23
        ret nc
        ld a,(ix + OBJ_ACROSS)
        sub e
        add a,11
        cp 23
        ret

; Carry if the object at IX touches a living ship.
is_touching_ship:
        ld a,(ship + OBJ_STATE)
        xor STATE_ALIVE
        ret nz
        ld a,(ship + OBJ_ALONG)
        ld d,a
        ld a,(ship + OBJ_ACROSS)
        ld e,a
        jr is_touching

start_burst:
        ld (ix + OBJ_STATE),STATE_BURSTING
        ld (ix + OBJ_TIMER),0
        ld a,SOUND_BURST
        ld (OUT_SOUND),a

; Shows the burst of the object at IX, and frees it at the end.
run_burst:
        ld a,(ix + OBJ_TIMER)
        inc (ix + OBJ_TIMER)
        rrca
        rrca
        and 7
        cp 4
        jr z,free_object
        add a,SPRITE_BURST
        ld (ix + OBJ_SPRITE),a
        ret

free_object:
        ld (ix + OBJ_STATE),STATE_FREE
        ret

; A = sprite A or the next one, by turns.
flap_wings:
        ld hl,tick
        bit 2,(hl)
        ret z
        inc a
        ret

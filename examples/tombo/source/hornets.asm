; The enemies.

run_hornets:
        ld ix,hornets
        ld b,HORNET_COUNT
run_next_hornet:
        push bc
        call run_hornet
        pop bc
        ld de,OBJ_SIZE
        add ix,de
        djnz run_next_hornet
        ld hl,hornet_timer
        ld a,(hl)
        or a
        ret z
        dec (hl)
        ret

run_hornet:
        ld a,(ix + OBJ_STATE)
        rst $30
hornet_table:
        dw hatch_hornet
        dw fly_hornet
        dw run_burst

hatch_hornet:
        ld hl,hornet_timer
        ld a,(hl)
        or a
        ret nz
        ld (hl),HORNET_DELAY
        call random_byte
        and $7F
        add a,56
        ld (ix + OBJ_ACROSS),a
        call random_byte
        and 3
        ld (ix + OBJ_HABIT),a
        ld (ix + OBJ_COLOUR),a
        ld (ix + OBJ_ALONG),254
        ld (ix + OBJ_TIMER),0
        ld (ix + OBJ_SPRITE),SPRITE_HORNET
        ld (ix + OBJ_STATE),STATE_ALIVE
        ret

fly_hornet:
        inc (ix + OBJ_TIMER)
        ld a,SPRITE_HORNET
        call flap_wings
        ld (ix + OBJ_SPRITE),a
        ld hl,finish_move
        push hl
        ld a,(ix + OBJ_HABIT)
        rst $30
habit_table:
        dw habit_cruise
        dw habit_weave
        dw habit_chase
        dw habit_dive

; Each habit returns how far to descend.
finish_move:
        ld b,a
        ld a,(ix + OBJ_ALONG)
        sub b
        jp c,free_object
        ld (ix + OBJ_ALONG),a
        call is_touching_ship
        jr nc,meet_shots
        call start_burst
        push ix
        ld ix,ship
        call start_burst
        pop ix
        ret

meet_shots:
        ld hl,shots
        ld b,SHOT_COUNT
meet_shot:
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld a,e
        or a
        call nz,is_touching
        jr c,hornet_hit
        inc hl
        djnz meet_shot
        ret

hornet_hit:
        dec hl
        ld (hl),0
        ld a,(ix + OBJ_HABIT)
        ld hl,points_by_habit
        rst $20
        ld e,a
        ld d,ADD_POINTS
        rst $38
        call drop_berry
        jp start_burst

points_by_habit:
        db 1, 2, 3, 5

habit_weave:
        ld a,(ix + OBJ_TIMER)
        rrca
        rrca
        and $0F
        ld hl,weave_steps
        rst $20
        add a,(ix + OBJ_ACROSS)
        ld (ix + OBJ_ACROSS),a
        ld a,1
        ret

weave_steps:
        db 2, 2, 1, 0, 0, -1, -2, -2, -2, -2, -1, 0, 0, 1, 2, 2

habit_chase:
        ld a,(ship + OBJ_ACROSS)
        cp (ix + OBJ_ACROSS)
        jr z,habit_cruise
        jr c,chase_left
        inc (ix + OBJ_ACROSS)
        jr habit_cruise
chase_left:
        dec (ix + OBJ_ACROSS)

habit_cruise:
        ld a,2
        ret

habit_dive:
        ld a,(ix + OBJ_TIMER)
        cp 50
        ld a,1
        ret c
        ld a,4
        ret

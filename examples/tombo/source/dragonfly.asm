; The player and the shots.

launch_ship:
        ld hl,fresh_ship
        ld de,ship
        ld bc,OBJ_COLOUR + 1
        ldir
        ret

fresh_ship:
        db STATE_ALIVE, 32, 120, SPRITE_SHIP, 0

run_ship:
        ld ix,ship
        ld a,(ix + OBJ_STATE)
        cp STATE_BURSTING
        jp z,run_burst
        ld a,SPRITE_SHIP
        call flap_wings
        ld (ix + OBJ_SPRITE),a
        ld hl,fire_if_wanted
        push hl
        ld a,(stick_held)
        ld c,a
        ld a,(ix + OBJ_ACROSS)
        ld de,18 * 256 + 224
        call steer
        ld (ix + OBJ_ACROSS),a
        rrc c
        rrc c
        ld a,c
        xor 3                           ; up counts like right
        ld c,a
        ld a,(ix + OBJ_ALONG)
        ld de,10 * 256 + 200
        call steer
        ld (ix + OBJ_ALONG),a
        ret

; Moves A up if bit 0 of C is set and down if bit 1 is, within D and E.
steer:
        ld b,a
        bit BIT_RIGHT,c
        jr z,steer_back
        add a,2
steer_back:
        bit BIT_LEFT,c
        jr z,steer_limit
        sub 2
steer_limit:
        cp d
        jr c,steer_refused
        cp e
        ret c
steer_refused:
        ld a,b
        ret

fire_if_wanted:
        ld hl,reload_timer
        ld a,(hl)
        or a
        jr z,fire_loaded
        dec (hl)
        ret
fire_loaded:
        ld a,(stick_held)
        bit BIT_FIRE,a
        ret z
        ld (hl),9
        ld iy,shots
        ld de,SHOT_SIZE
        ld b,SHOT_COUNT
find_free_shot:
        ld a,(iy + SHOT_ACROSS)
        or a
        jr z,fire_shot
        add iy,de
        djnz find_free_shot
        ret
fire_shot:
        ld a,(ix + OBJ_ACROSS)
        ld (iy + SHOT_ACROSS),a
        ld a,(ix + OBJ_ALONG)
        ld (iy + SHOT_ALONG),a
        ld a,SOUND_SHOT
        ld (OUT_SOUND),a
        ret

run_shots:
        ld ix,shots
        ld de,SHOT_SIZE
        ld b,SHOT_COUNT
move_shot:
        ld a,(ix + SHOT_ALONG)
        add a,6
        ld (ix + SHOT_ALONG),a
        jr nc,next_shot
        ld (ix + SHOT_ACROSS),0
next_shot:
        add ix,de
        djnz move_shot
        ret

; Continues the sprite list at HL.
draw_shots:
        ld ix,shots
        ld de,SHOT_SIZE
        ld b,SHOT_COUNT
draw_shot:
        ld (hl),SPRITE_SHOT
        inc hl
        inc hl
        ld a,(ix + SHOT_ACROSS)
        ld (hl),a
        inc hl
        ld a,(ix + SHOT_ALONG)
        ld (hl),a
        inc hl
        add ix,de
        djnz draw_shot
        ret

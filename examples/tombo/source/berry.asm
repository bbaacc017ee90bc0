; The pickup.

; One hornet in four leaves a berry where it fell. IX is the hornet.
drop_berry:
        ld a,(berry + OBJ_STATE)
        or a
        ret nz
        call random_byte
        and 3
        ret nz
        ld hl,berry
        ld (hl),STATE_ALIVE
        inc hl
        ld a,(ix + OBJ_ALONG)
        ld (hl),a
        inc hl
        ld a,(ix + OBJ_ACROSS)
        ld (hl),a
        inc hl
        ld (hl),SPRITE_BERRY
        ret

run_berry:
        ld ix,berry
        ld a,(ix + OBJ_STATE)
        or a
        ret z
        dec (ix + OBJ_ALONG)
        jr z,miss_berry
        call is_touching_ship
        ret nc
        jp eat_berry

miss_berry:
        call free_object
        ld a,(missed_berries)
        cp 4
        ret nc
        inc a
        ld (missed_berries),a
        ret

; A berry is worth 1,000 points and a life.

eat_berry:
        ld a,SOUND_BERRY
        ld (OUT_SOUND),a
        ld de,ADD_POINTS * 256 + $10
        rst $38
        ld hl,lives
        inc (hl)
        ld d,SHOW_LIVES
        rst $38
        jp free_object

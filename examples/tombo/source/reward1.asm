; A berry is worth 1,000 points.

eat_berry:
        ld a,SOUND_BERRY
        ld (OUT_SOUND),a
        ld de,ADD_POINTS * 256 + $10
        rst $38
        jp free_object

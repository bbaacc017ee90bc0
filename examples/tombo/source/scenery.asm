; Scrolls the background, and feeds it from the map a row of tiles at a time.

start_scenery:
        ld b,17
draw_first_rows:
        push bc
        call draw_map_row
        pop bc
        djnz draw_first_rows
        ret

scroll_scenery:
        ld a,(tick)
        rrca
        ret c
        ld hl,(scroll)
        inc hl
        ld (scroll),hl
        ld a,h
        and 1
        ld (OUT_SCROLL_HIGH),a
        ld a,l
        ld (OUT_SCROLL_LOW),a
        and $0F
        ret nz
        ld a,(map_row)
        or a
        jr nz,draw_map_row
        ld a,(time_of_day)              ; each lap turns day to dusk, or back
        xor 1
        ld (time_of_day),a
        ld (OUT_PALETTE),a

draw_map_row:
        ld hl,map_row
        ld c,(hl)
        ld a,c
        inc a
        and MAP_ROWS * 4 - 1
        ld (hl),a
        ld a,c
        and $1F
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,TILE_RAM
        add hl,de
        push hl
        pop iy
        ld a,c                          ; the map's first row is its far end
        cpl
        ld c,a
        and (MAP_ROWS - 1) * 4
        ld hl,map_grid
        rst $18
        ld b,MAP_COLUMNS
draw_grid_cell:
        push bc
        push hl
        ld b,(hl)
        call draw_meta_row
        pop hl
        pop bc
        inc hl
        djnz draw_grid_cell
        ret

; Draws row C (modulo 4) of meta-tile B at IY. Bit 7 of B turns it upside down.
draw_meta_row:
        ld a,c
        ld c,0
        bit 7,b
        jr z,find_meta_row
        cpl
        ld c,$20
find_meta_row:
        and 3
        ld e,a
        ld a,b
        add a,a
        add a,a
        add a,e
        add a,a
        add a,a
        ld e,a
        ld d,0
        ld hl,meta_codes
        add hl,de
        ld ix,meta_attributes
        add ix,de
        ld b,4
draw_meta_tile:
        ld a,(hl)
        ld (iy + 0),a
        push iy
        ld de,ATTRIBUTES
        add iy,de
        ld a,(ix + 0)
        add a,c
        ld (iy + 0),a
        pop iy
        inc hl
        inc ix
        inc iy
        djnz draw_meta_tile
        ret

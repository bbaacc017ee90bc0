# What is known of Vulgus set 2, largely from tcdev's disassembly. It applies only to its hashes.
regions:
  maincpu:
    parts:
      main:
        exact_notes: |
          0x0000 name reset
          0x0010 name frame_interrupt
          0x0018 name add_a_to_hl
          0x0020 name byte_at_hl_plus_a
          0x0028 name word_a_of_hl_to_de
          0x0030 name jump_by_table
          0x0030 comment jumps through word A of the table after the rst, and never returns there
          0x0038 name queue_command
          0x0038 comment routine D with argument E
          0x01B0 name frame
          0x02B6 name idle_loop
          0x02B6 comment runs the queued commands
          0x046F name string_pointers
          0x046F comment each leads to a screen address, an attribute, and characters up to 0x40
          0x3701 name missed_e
          0x370C name missed_s
          0x3717 name missed_d
          0x4860 name area_start_offsets
          0x4880 name planet_map_pointers
          0x48AA name draw_map_row
          0x49BE name map_sections
          0x49BE comment six of: last row's offset, grid, codes, attributes, palette bank
          0x5DAC name area_pointers
          0xE000 name frame_tick
          0xE005 name outer_state
          0xE006 name inner_state
          0xE0A4 name enemy_bullet_limit
          0xE0A4 comment a missed D adds 1, up to 6
          0xE0B8 name spawn_threshold
          0xE0B8 comment a missed E adds 1, up to 9
          0xE0CA name missed_s_count
          0xE0CA comment up to 4; nothing else is known to read it
          0xE100 name ship
          0xE100 comment objects have 16 bytes; +0 is 00 free, FF live, 3F hit, 6F a large enemy hit
          0xE110 name shots
          0xE110 comment 4 objects: +1 y, +3 x (high byte first), +5 text-layer address
          0xE150 name bomb
          0xE160 name large_enemies
          0xE160 comment 3 objects
          0xE190 name pickup
          0xE190 comment +5 is 0 POW, 1 E, 2 S, 3 D, 4 star
          0xE200 name firing_enemies
          0xE200 comment 9 objects: +3 y and +4 x fractions, +5 type, +6 dy, +8 dx, +A movement
          0xE2A0 name enemy_bullets
          0xE2A0 comment 6 objects
          0xE300 name plain_enemies
          0xE300 comment 4 objects that do not fire: +A ddy, +C ddx
          0xE500 name lives
          0xE502 name planet
          0xE502 comment 0 to 8
          0xE503 name area
          0xE503 comment a game starts at 4
          0xE506 name bombs
          0xE507 name next_bonus
          0xE507 comment in BCD ten-thousands
          0xED00 name command_queue
          0xED00 comment 32 pairs of routine and argument; FF is empty
          0xEE00 name high_scores
          0xEE00 comment 5 of 13 bytes
          0xEE41 name player1_score
          0xEE41 comment 3 bytes of BCD
          0xEE44 name player2_score
          0xEE47 name top_score
          0xEF00 name sprite_copy
          0xEF00 comment the 24 sprites in use
          0x49BE..0x49F3 data
          # The tables that follow each rst 30h.
          0x0278 code
          0x0279..0x0280 jumps
          0x02DB code
          0x02DC..0x02FB jumps
          0x0924 code
          0x0925..0x0934 jumps
          0x093C code
          0x093D..0x0972 jumps
          0x0996 code
          0x0997..0x09A0 jumps
          0x105A code
          0x105B..0x1070 jumps
          0x210A code
          0x210B..0x2126 jumps
          0x24F6 code
          0x24F7..0x24FE jumps
          0x25A7 code
          0x25A8..0x25AF jumps
          0x2600 code
          0x2601..0x2608 jumps
          0x2718 code
          0x2719..0x272C jumps
          0x291C code
          0x291D..0x2924 jumps
          0x2CE2 code
          0x2CE3..0x2CEC jumps
          0x34E5 code
          0x34E6..0x34EF jumps
          0x368A code
          0x368B..0x3694 jumps
          0x36F8 code
          0x36F9..0x3700 jumps
          0x39F1 code
          0x39F2..0x39FB jumps
          0x3BFC code
          0x3BFD..0x3C06 jumps
          0x3C62 code
          0x3C63..0x3C72 jumps
          0x3E42 code
          0x3E43..0x3E52 jumps
          0x401D code
          0x401E..0x4023 jumps

      # Each pointer leads to a screen address and an attribute, which the text follows.
      strings:
        {kind: text, exact: true, end: "40", pointers: {at: 0x046F, count: 32, format: {base: 3}}}

      # Play starts at the bottom of planet 1 and goes up.
      planet1:
        joined: [space3, planet3, space2, planet2, space1, planet1]
      planet3:
        {kind: map, exact: true, at: 0x4AAC..0x4CAB, columns: 8, metatiles: planet3_blocks, bank: 2,
         cell: {tile: 0..6, flip_y: 7}, mirror_add: 0x2000}
      planet3_blocks:
        {kind: metatiles, exact: true, at: 0x4CAC, attributes: 0x51CC, count: 82, width: 4, height: 4,
         tiles: tiles, bank: 2, cell: {tile: [0..7, 15], set: 8..12, flip_x: 13, flip_y: 14}}
      space1:
        {kind: map, exact: true, at: 0x586C..0x592B, columns: 8, metatiles: space_blocks, bank: 0,
         cell: {tile: 0..6, flip_y: 7}, mirror_add: 0x2000}
      space2:
        {kind: map, exact: true, at: 0x57AC..0x586B, columns: 8, metatiles: space_blocks, bank: 1,
         cell: {tile: 0..6, flip_y: 7}, mirror_add: 0x2000}
      space3:
        {kind: map, exact: true, at: 0x56EC..0x57AB, columns: 8, metatiles: space_blocks, bank: 2,
         cell: {tile: 0..6, flip_y: 7}, mirror_add: 0x2000}
      space_blocks:
        {kind: metatiles, exact: true, at: 0x592C, attributes: 0x5B6C, count: 36, width: 4, height: 4,
         tiles: tiles, bank: 0, cell: {tile: [0..7, 15], set: 8..12, flip_x: 13, flip_y: 14}}

      # Each planet has a pointer to its 22 areas. Planets may share them.
      area_pointers: {kind: records, exact: true, at: 0x5DAC, count: 9, fields: {areas: pointer}}
      areas0:
        {kind: records, exact: true, at_pointer: 0x5DAC, overlay: true, count: 22, stride: 16,
         fields: &area {
           bullet_limit: u8,
           bullet_timer: {type: u8, at: 2},
           spawn_threshold: {type: u8, at: 4},
           firing_type: u8,
           firing_timer: {type: u8, at: 7},
           formation: {type: u8, at: 9},
           formation_timer: u8,
           large_type: {type: u8, bits: 0..3},
           large_count: {type: u8, bits: 4..7},
           large_timer: {type: u8, at: 13},
           plain_type: u8,
           formation_type: u8}}
      areas1:
        {kind: records, exact: true, at_pointer: 0x5DAE, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas2:
        {kind: records, exact: true, at_pointer: 0x5DB0, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas3:
        {kind: records, exact: true, at_pointer: 0x5DB2, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas4:
        {kind: records, exact: true, at_pointer: 0x5DB4, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas5:
        {kind: records, exact: true, at_pointer: 0x5DB6, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas6:
        {kind: records, exact: true, at_pointer: 0x5DB8, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas7:
        {kind: records, exact: true, at_pointer: 0x5DBA, overlay: true, count: 22, stride: 16,
         fields: *area}
      areas8:
        {kind: records, exact: true, at_pointer: 0x5DBC, overlay: true, count: 22, stride: 16,
         fields: *area}
  tiles:
    sets_from:
      [maincpu/planet1_blocks, maincpu/planet2_blocks, maincpu/planet3_blocks, maincpu/space_blocks]

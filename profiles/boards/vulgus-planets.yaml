# The two planets in the program chip that all three sets share. Grids and meta-tiles are stored as
# the player sees them. Mirroring adds 0x20 to each attribute, which carries if that bit is set.
regions:
  maincpu:
    parts:
      planet1:
        {kind: map, exact: true, at: 0x8000..0x81FF, columns: 8, metatiles: planet1_blocks, bank: 0,
         cell: {tile: 0..6, flip_y: 7}, mirror_add: 0x2000}
      planet1_blocks:
        {kind: metatiles, exact: true, at: 0x8200, attributes: 0x8790, count: 89, width: 4, height: 4,
         tiles: tiles, bank: 0, cell: {tile: [0..7, 15], set: 8..12, flip_x: 13, flip_y: 14}}
      planet2:
        {kind: map, exact: true, at: 0x8D20..0x8F1F, columns: 8, metatiles: planet2_blocks, bank: 1,
         cell: {tile: 0..6, flip_y: 7}, mirror_add: 0x2000}
      planet2_blocks:
        {kind: metatiles, exact: true, at: 0x8F20, attributes: 0x95A0, count: 104, width: 4, height: 4,
         tiles: tiles, bank: 1, cell: {tile: [0..7, 15], set: 8..12, flip_x: 13, flip_y: 14}}
  tiles:
    sets_from: [maincpu/planet1_blocks, maincpu/planet2_blocks]

title: Tombo, the sample game
checked: true
include: vulgus

# The strings and the map lie at the same addresses in both revisions.
regions:
  maincpu:
    parts:
      strings:
        kind: text
        at: 0x4014..0x40FF
        end: "40"
        # Each pointer leads to a place on the screen and a colour, and then the letters.
        pointers: {at: 0x4000, count: 10, format: {base: 3}}
      map:
        kind: map
        at: 0x8000..0x807F
        columns: 4
        metatiles: blocks
        cell: {tile: 0..6, flip_y: 7}
        mirror_add: 0x2000
      blocks:
        kind: metatiles
        at: 0x8080
        attributes: 0x8110
        count: 9
        width: 4
        height: 4
        tiles: tiles
        cell: {tile: [0..7, 15], set: 8..12, flip_x: 13, flip_y: 14}

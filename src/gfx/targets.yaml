# The machines that `gfx convert` knows. A file with the keys of one entry describes another.
neogeo:
  title: "Neo Geo sprites: C ROMs, and a map in the form of SCB1"
  layout: neogeo-sprite
  roms: [c1, c2]
  # Unused sprites draw tile 0.
  blank_first: true
  colours: neogeo
  palettes: 256
  map: {size: 4, endian: big, order: columns, tile: [16..31, 4..7], set: 8..15, flip_x: 0, flip_y: 1}
  byte_directive: dc.b
  sprites:
    screen_width: 320
    screen_height: 224
    tiles: 32
    table: scb1
    words: {scb2: 0x0FFF, scb3: "(496 - y & 511) << 7 | height", scb4: "(x & 511) << 7"}
neogeo-fix:
  title: "Neo Geo fix layer: an S ROM"
  layout: neogeo-fix
  roms: s1
  blank_first: true
  colours: neogeo
  palettes: 16
  map: {size: 2, endian: big, order: columns, tile: 0..11, set: 12..15}
  byte_directive: dc.b
genesis:
  title: "Mega Drive planes"
  layout: genesis
  colours: genesis
  palettes: 4
  map: {size: 2, endian: big, tile: 0..10, flip_x: 11, flip_y: 12, set: 13..14}
  byte_directive: dc.b
snes:
  title: "SNES backgrounds of 16 colours"
  layout: snes
  colours: bgr555
  palettes: 8
  map: {size: 2, tile: 0..9, set: 10..12, flip_x: 14, flip_y: 15}
  byte_directive: .byte
gba:
  title: "Game Boy Advance backgrounds of 16 colours"
  layout: gba
  colours: bgr555
  palettes: 16
  map: {size: 2, tile: 0..9, flip_x: 10, flip_y: 11, set: 12..15}
  byte_directive: .byte
sms:
  title: "Master System background"
  layout: sms
  colours: sms
  palettes: 2
  opaque: true
  map: {size: 2, tile: 0..8, flip_x: 9, flip_y: 10, set: 11}

# What the three Vulgus sets share: all but the first four program chips.
rom_set: true
include: boards/vulgus-machine

files:
  1-8n.bin:
    {region: maincpu, offset: 0x8000, size: 0x2000, crc32: 6ca5ca41,
     sha1: 6f28d143e984d3d6af3114702ec27d6e878cc35f}
  1-11c.bin:
    {region: audiocpu, offset: 0x0000, size: 0x2000, crc32: 3bd2acf4,
     sha1: b58fb1ea7e30018102ee420d52a1597615412eb1}
  1-3d.bin:
    {region: chars, offset: 0x0000, size: 0x2000, crc32: 8bc5d7a5,
     sha1: c572b4a26f12013f5f6463b79ba9cbee4c474bbe}
  2-2a.bin:
    {region: tiles, offset: 0x0000, size: 0x2000, crc32: e10aaca1,
     sha1: f9f0d05475ae4c554552a71bc2f60e02b1442eb1}
  2-3a.bin:
    {region: tiles, offset: 0x2000, size: 0x2000, crc32: 8da520da,
     sha1: c4c633a909526308de4ad83e8ca449fa71eb3cb5}
  2-4a.bin:
    {region: tiles, offset: 0x4000, size: 0x2000, crc32: 206a13f1,
     sha1: 645666895127aededfa7872b20b7725948a9c462}
  2-5a.bin:
    {region: tiles, offset: 0x6000, size: 0x2000, crc32: b6d81984,
     sha1: c935176f8a9bce0f74ff466e10c23ff6557f85ec}
  2-6a.bin:
    {region: tiles, offset: 0x8000, size: 0x2000, crc32: 5a26b38f,
     sha1: 987a4844c4568a088932f43a3aff847e6d6b4860}
  2-7a.bin:
    {region: tiles, offset: 0xA000, size: 0x2000, crc32: 1e1ca773,
     sha1: dbced07d4a886ed9ad3302aaa37bc02c599ee132}
  2-2n.bin:
    {region: sprites, offset: 0x0000, size: 0x2000, crc32: 6db1b10d,
     sha1: 85bf67ce4d60b260767ba5fe9b9777f857937fe3}
  2-3n.bin:
    {region: sprites, offset: 0x2000, size: 0x2000, crc32: 5d8c34ec,
     sha1: 7b7df89398bf83ace1a8c216ca8526beae90972d}
  2-4n.bin:
    {region: sprites, offset: 0x4000, size: 0x2000, crc32: 0071a2e3,
     sha1: 3f7bb4658d2126576a0f8f46f2c947eec1cd231a}
  2-5n.bin:
    {region: sprites, offset: 0x6000, size: 0x2000, crc32: 4023a1ec,
     sha1: 8b69b9cd6db37db94a00da8712413055a631186a}
  e8.bin:
    {region: proms, offset: 0x0000, size: 0x100, crc32: 06a83606,
     sha1: 218c1b404b4b5b06f06e04143872f6758f83f266}
  e9.bin:
    {region: proms, offset: 0x0100, size: 0x100, crc32: beacf13c,
     sha1: d597097afc53fef752b2530d2de04e5aabb664b4}
  e10.bin:
    {region: proms, offset: 0x0200, size: 0x100, crc32: de1fb621,
     sha1: c719892f0c6d8c82ee2ff41bfe74b67648f5b4f5}
  d1.bin:
    {region: proms, offset: 0x0300, size: 0x100, crc32: 7179080d,
     sha1: 6c1e8572a4c7b4825b89fc9549265be7c8f17788}
  j2.bin:
    {region: proms, offset: 0x0400, size: 0x100, crc32: d0842029,
     sha1: 7d76e1ff75466e190bc2e07ff3ffb45034f838cd}
  c9.bin:
    {region: proms, offset: 0x0500, size: 0x100, crc32: 7a1f0bd6,
     sha1: 5a2110e97e82c087999ee4e5adf32d7fa06a3dfb}
  # Timing PROMs: MAME wants them there, but nothing reads them.
  82s126.9k:
    {optional: true, size: 0x100, crc32: 32b10521,
     sha1: 10b258e32813cfa3a853cbd146657b11c08cb770}
  82s129.8n:
    {optional: true, size: 0x100, crc32: 4921635c,
     sha1: aee37d6cdc36acf0f11ff5f93e7b16e4b12f6c39}

regions:
  maincpu:
    parts:
      main: {kind: code, cpu: z80, entries: [0, 0x10]}
  audiocpu:
    parts:
      sound: {kind: code, cpu: z80, entries: [0, 0x38]}
  chars:
    kind: tiles
    layout: capcom-char
    rotate: 270
    colours: {palette: proms/palette, lookup: proms/char_lookup, base: 32, clear_lookup: 15}
  tiles:
    kind: tiles
    layout: capcom-tile
    rotate: 270
    colours: {palette: proms/palette, lookup: proms/tile_lookup, banks: 4, bank_size: 64}
  sprites:
    kind: tiles
    layout: capcom-sprite
    rotate: 270
    colours: {palette: proms/palette, lookup: proms/sprite_lookup, base: 16, clear_pen: 15}
  proms:
    parts:
      palette: {kind: palette, at: 0x000..0x2FF, format: capcom}
      char_lookup: {kind: lookup, at: 0x300..0x3FF, pens: 4}
      sprite_lookup: {kind: lookup, at: 0x400..0x4FF, pens: 16}
      tile_lookup: {kind: lookup, at: 0x500..0x5FF, pens: 8}

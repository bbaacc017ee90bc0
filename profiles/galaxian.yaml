title: Galaxian (Namco, 1979), set 1
checked: false
rom_set: true
include: boards/galaxian-machine

files:
  galmidw.u:
    {region: maincpu, offset: 0x0000, size: 0x800, crc32: 745e2d61,
     sha1: e65f74e35b1bfaccd407e168ea55678ae9b68edf}
  galmidw.v:
    {region: maincpu, offset: 0x0800, size: 0x800, crc32: 9c999a40,
     sha1: 02fdcd95d8511e64c0d2b007b874112d53e41045}
  galmidw.w:
    {region: maincpu, offset: 0x1000, size: 0x800, crc32: b5894925,
     sha1: 0046b9ed697a34d088de1aead8bd7cbe526a2396}
  galmidw.y:
    {region: maincpu, offset: 0x1800, size: 0x800, crc32: 6b3ca10b,
     sha1: 18d8714e5ef52f63ba8888ecc5a25b17b3bf17d1}
  7l:
    {region: maincpu, offset: 0x2000, size: 0x800, crc32: 1b933207,
     sha1: 8b44b0f74420871454e27894d0f004859f9e59a9}
  1h.bin:
    {region: gfx, offset: 0x0000, size: 0x800, crc32: 39fb43a4,
     sha1: 4755609bd974976f04855d51e08ec0d62ab4bc07}
  1k.bin:
    {region: gfx, offset: 0x0800, size: 0x800, crc32: 7e3f56a2,
     sha1: a9795d8b7388f404f3b0e2c6ce15d713a4c5bafa}
  6l.bpr:
    {region: proms, offset: 0x0000, size: 0x20, crc32: c3ac9467,
     sha1: f382ad5a34d282056c78a5ec00c30ec43772bae2}

regions:
  maincpu:
    size: 0x4000
    parts:
      main: {kind: code, cpu: z80, at: 0x0000..0x27FF, entries: [0, 0x66]}
  gfx:
    # Tiles and sprites are two views of the same bytes; edit either.
    parts:
      tiles:
        kind: tiles
        layout: galaxian-tile
        rotate: 90
        colours: {palette: proms/palette, clear_pen: 0}
      sprites:
        kind: tiles
        overlay: true
        layout: galaxian-sprite
        columns: 8
        rotate: 90
        colours: {palette: proms/palette, clear_pen: 0}
  proms:
    parts:
      palette: {kind: palette, format: galaxian}

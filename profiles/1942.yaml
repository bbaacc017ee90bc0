title: 1942 (Capcom, 1984), revision B
checked: false
rom_set: true
include: boards/1942-machine

files:
  srb-03.m3:
    {region: maincpu, offset: 0x0000, size: 0x4000, crc32: d9dafcc3,
     sha1: a089a9bc55fb7d6d0ac53f91b258396d5d62677a}
  srb-04.m4:
    {region: maincpu, offset: 0x4000, size: 0x4000, crc32: da0cf924,
     sha1: 856fbb302c9a4ec7850a26ab23dab8467f79bba4}
  srb-05.m5:
    {region: maincpu, offset: 0x10000, size: 0x4000, crc32: d102911c,
     sha1: 35ba1d82bd901940f61d8619273463d02fc0a952}
  srb-06.m6:
    {region: maincpu, offset: 0x14000, size: 0x2000, crc32: 466f8248,
     sha1: 2ccc8fc59962d3001fbc10e8d2f20a254a74f251}
  srb-07.m7:
    {region: maincpu, offset: 0x18000, size: 0x4000, crc32: 0d31038c,
     sha1: b588eaf6fddd66ecb2d9832dc197f286f1ccd846}
  sr-01.c11:
    {region: audiocpu, offset: 0x0000, size: 0x4000, crc32: bd87f06b,
     sha1: 821f85cf157f81117eeaba0c3cf0337eac357e58}
  sr-02.f2:
    {region: chars, offset: 0x0000, size: 0x2000, crc32: 6ebca191,
     sha1: 0dbddadde54a0ab66994c4a8726be05c6ca88a0e}
  sr-08.a1:
    {region: tiles, offset: 0x0000, size: 0x2000, crc32: 3884d9eb,
     sha1: 5cbd9215fa5ba5a61208b383700adc4428521aed}
  sr-09.a2:
    {region: tiles, offset: 0x2000, size: 0x2000, crc32: 999cf6e0,
     sha1: 5b8b685038ec98b781908b92eb7fb9506db68544}
  sr-10.a3:
    {region: tiles, offset: 0x4000, size: 0x2000, crc32: 8edb273a,
     sha1: 85fdd4c690ed31e6396e3c16aa02140ee7ea2d61}
  sr-11.a4:
    {region: tiles, offset: 0x6000, size: 0x2000, crc32: 3a2726c3,
     sha1: 187c92ef591febdcbd1d42ab850e0cbb62c00873}
  sr-12.a5:
    {region: tiles, offset: 0x8000, size: 0x2000, crc32: 1bd3d8bb,
     sha1: ef4dce605eb4dc8035985a415315ec61c21419c6}
  sr-13.a6:
    {region: tiles, offset: 0xA000, size: 0x2000, crc32: 658f02c4,
     sha1: f087d69e49e38cf3107350cde18fcf85a8fa04f0}
  sr-14.l1:
    {region: sprites, offset: 0x0000, size: 0x4000, crc32: 2528bec6,
     sha1: 29f7719f18faad6bd1ec6735cc24e69168361470}
  sr-15.l2:
    {region: sprites, offset: 0x4000, size: 0x4000, crc32: f89287aa,
     sha1: 136fff6d2a4f48a488fc7c620213761459c3ada0}
  sr-16.n1:
    {region: sprites, offset: 0x8000, size: 0x4000, crc32: 024418f8,
     sha1: 145b8d5d6c8654cd090955a98f6dd8c8dbafe7c1}
  sr-17.n2:
    {region: sprites, offset: 0xC000, size: 0x4000, crc32: e2c7e489,
     sha1: d4b5d575c021f58f6966df189df94e08c5b3621c}
  sb-5.e8:
    {region: proms, offset: 0x0000, size: 0x100, crc32: 93ab8153,
     sha1: a792f24e5c0c3c4a6b436102e7a98199f878ece1}
  sb-6.e9:
    {region: proms, offset: 0x0100, size: 0x100, crc32: 8ab44f7d,
     sha1: f74680a6a987d74b3acb32e6396f20e127874149}
  sb-7.e10:
    {region: proms, offset: 0x0200, size: 0x100, crc32: f4ade9a4,
     sha1: 62ad31d31d183cce213b03168daa035083b2f28e}
  sb-0.f1:
    {region: proms, offset: 0x0300, size: 0x100, crc32: 6047d91b,
     sha1: 1ce025f9524c1033e48c5294ee7d360f8bfebe8d}
  sb-4.d6:
    {region: proms, offset: 0x0400, size: 0x100, crc32: 4858968d,
     sha1: 20b5dbcaa1a4081b3139e7e2332d8fe3c9e55ed6}
  sb-8.k3:
    {region: proms, offset: 0x0500, size: 0x100, crc32: f6fad943,
     sha1: b0a24ea7805272e8ebf72a99b08907bc00d5f82f}
  # Palette selection and timing PROMs: MAME wants them there, but nothing reads them.
  sb-2.d1:
    {optional: true, size: 0x100, crc32: 8bb8b3df,
     sha1: 49de2819c4c92057fedcb20425282515d85829aa}
  sb-3.d2:
    {optional: true, size: 0x100, crc32: 3b0c99af,
     sha1: 38f30ac1e48632634e409f328ee3051b987de7ad}
  sb-1.k6:
    {optional: true, size: 0x100, crc32: 712ac508,
     sha1: 5349d722ab6733afdda65f6e0a98322f0d515e86}
  sb-9.m11:
    {optional: true, size: 0x100, crc32: 4921635c,
     sha1: aee37d6cdc36acf0f11ff5f93e7b16e4b12f6c39}

regions:
  maincpu:
    size: 0x20000
    fill: 0xFF
    parts:
      main: {kind: code, cpu: z80, at: 0x0000..0x7FFF, entries: [0, 0x08, 0x10]}
      # 0x8000..0xBFFF shows one bank at a time.
      bank0: {kind: code, cpu: z80, at: 0x10000..0x13FFF, load: 0x8000}
      bank1: {kind: code, cpu: z80, at: 0x14000..0x15FFF, load: 0x8000}
      bank2: {kind: code, cpu: z80, at: 0x18000..0x1BFFF, load: 0x8000}
  audiocpu:
    parts:
      sound: {kind: code, cpu: z80, entries: [0, 0x38]}
  chars:
    kind: tiles
    layout: capcom-char
    rotate: 270
    colours: {palette: proms/palette, lookup: proms/char_lookup, base: 128, clear_pen: 0}
  tiles:
    kind: tiles
    layout: capcom-tile
    rotate: 270
    colours: {palette: proms/palette, lookup: proms/tile_lookup, banks: 4, bank_size: 16}
  sprites:
    kind: tiles
    layout: capcom-sprite
    rotate: 270
    colours: {palette: proms/palette, lookup: proms/sprite_lookup, base: 64, clear_pen: 15}
  proms:
    parts:
      palette: {kind: palette, at: 0x000..0x2FF, format: capcom}
      char_lookup: {kind: lookup, at: 0x300..0x3FF, pens: 4}
      tile_lookup: {kind: lookup, at: 0x400..0x4FF, pens: 8}
      sprite_lookup: {kind: lookup, at: 0x500..0x5FF, pens: 16}

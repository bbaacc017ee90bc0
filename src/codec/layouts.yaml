# The named tile layouts. Each is what a profile could write under `layout`.
1bpp: {title: "MSX, ZX Spectrum, C64 and most fonts", planes: 0, x: 0..7, y: 0..56 by 8, stride: 64}
1bpp-8x16: {title: "tall fonts", planes: 0, x: 0..7, y: 0..120 by 8, stride: 128}
1bpp-16x16: {title: "kanji fonts", planes: 0, x: 0..15, y: 0..240 by 16, stride: 256}
msx-sprite:
  {title: "MSX, ColecoVision sprites", planes: 0, x: [0..7, 128..135], y: 0..120 by 8, stride: 256}
nes: {title: "NES", planes: [64, 0], x: 0..7, y: 0..56 by 8, stride: 128}
gb: {title: "Game Boy; SNES, 4 colours", planes: [8, 0], x: 0..7, y: 0..112 by 16, stride: 128}
snes:
  {title: "SNES, PC Engine tiles", planes: [136, 128, 8, 0], x: 0..7, y: 0..112 by 16, stride: 256}
snes-8bpp:
  title: "SNES, 256 colours"
  planes: [392, 384, 264, 256, 136, 128, 8, 0]
  x: 0..7
  y: 0..112 by 16
  stride: 512
pce-sprite:
  title: "PC Engine sprites"
  planes: 768..0 by 256
  x: [8..15, 0..7]
  y: 0..240 by 16
  stride: 1024
sms:
  {title: "Master System, Game Gear", planes: 24..0 by 8, x: 0..7, y: 0..224 by 32, stride: 256}
genesis: {title: "Mega Drive, MSX2", planes: 0..3, x: 0..28 by 4, y: 0..224 by 32, stride: 256}
gba:
  title: "Game Boy Advance, DS"
  planes: 0..3
  x: [4, 0, 12, 8, 20, 16, 28, 24]
  y: 0..224 by 32
  stride: 256
8bpp: {title: "a byte a pixel: GBA, DS", planes: 0..7, x: 0..56 by 8, y: 0..448 by 64, stride: 512}
ngp:
  title: "Neo Geo Pocket"
  planes: 0..1
  x: [8..14 by 2, 0..6 by 2]
  y: 0..112 by 16
  stride: 128
virtual-boy:
  {title: "Virtual Boy", planes: 0..1, x: [6..0 by 2, 14..8 by 2], y: 0..112 by 16, stride: 128}
neogeo-sprite:
  title: "Neo Geo C ROMs, interleaved byte by byte"
  planes: [24, 8, 16, 0]
  x: [519..512, 7..0]
  y: 0..480 by 32
  stride: 1024
neogeo-fix:
  title: "Neo Geo S ROM"
  planes: 0..3
  x: [132, 128, 196, 192, 4, 0, 68, 64]
  y: 0..56 by 8
  stride: 256
galaxian-tile: {title: "Galaxian, Scramble", planes: [0, 1/2], x: 0..7, y: 0..56 by 8, stride: 64}
galaxian-sprite:
  title: "Galaxian, Scramble"
  planes: [0, 1/2]
  x: [0..7, 64..71]
  y: [0..56 by 8, 128..184 by 8]
  stride: 256
pacman-tile: {title: "Pac-Man", planes: [0, 4], x: [64..67, 0..3], y: 0..56 by 8, stride: 128}
pacman-sprite:
  title: "Pac-Man"
  planes: [0, 4]
  x: [64..67, 128..131, 192..195, 0..3]
  y: [0..56 by 8, 256..312 by 8]
  stride: 512
capcom-char: {title: "Vulgus, 1942", planes: [4, 0], x: [0..3, 8..11], y: 0..112 by 16, stride: 128}
capcom-tile:
  {title: "Vulgus, 1942", planes: [0, 1/3, 2/3], x: [0..7, 128..135], y: 0..120 by 8, stride: 256}
capcom-sprite:
  title: "Vulgus, 1942"
  planes: [1/2+4, 1/2, 4, 0]
  x: [0..3, 8..11, 256..259, 264..267]
  y: 0..240 by 16
  stride: 512

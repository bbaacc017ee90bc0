# The named colour formats. Each is what a profile could write under `format`.
rgb24: {title: "a byte each", size: 3, red: {bits: 0..7}, green: {bits: 8..15}, blue: {bits: 16..23}}
bgr555:
  title: "SNES, Game Boy Color and Advance, DS"
  size: 2
  red: {bits: 0..4}
  green: {bits: 5..9}
  blue: {bits: 10..14}
genesis:
  {title: "Mega Drive", size: 2, endian: big, red: {bits: 1..3}, green: {bits: 5..7}, blue: {bits: 9..11}}
sms: {title: "Master System", red: {bits: 0..1}, green: {bits: 2..3}, blue: {bits: 4..5}}
game-gear:
  {title: "Game Gear, Neo Geo Pocket", size: 2, red: {bits: 0..3}, green: {bits: 4..7}, blue: {bits: 8..11}}
pce: {title: "PC Engine", size: 2, red: {bits: 3..5}, green: {bits: 6..8}, blue: {bits: 0..2}}
msx2: {title: "MSX2", size: 2, red: {bits: 4..6}, green: {bits: 8..10}, blue: {bits: 0..2}}
neogeo:
  title: "Neo Geo"
  size: 2
  endian: big
  # Bit 15 dims all three channels a little: the second 32 levels.
  red:
    bits: [14, 8..11, 15]
    levels: &neogeo
      [0, 8, 14, 22, 30, 38, 44, 52, 65, 73, 79, 86, 95, 103, 109, 117,
       138, 146, 152, 160, 169, 176, 182, 190, 203, 211, 217, 225, 233, 241, 247, 255,
       0, 8, 14, 21, 30, 38, 44, 51, 64, 71, 77, 85, 94, 101, 107, 115,
       136, 144, 150, 158, 166, 174, 180, 188, 200, 208, 214, 221, 230, 238, 244, 251]
  green: {bits: [13, 4..7, 15], levels: *neogeo}
  blue: {bits: [12, 0..3, 15], levels: *neogeo}
galaxian:
  title: "Galaxian's PROM"
  red: {bits: 0..2, weights: [29, 62, 133]}
  green: {bits: 3..5, weights: [29, 62, 133]}
  blue: {bits: 6..7, weights: [69, 148]}
capcom:
  title: "the three 4-bit PROMs of Vulgus and 1942"
  size: 3
  split: true
  red: {bits: 0..3, weights: [14, 31, 67, 143]}
  green: {bits: 8..11, weights: [14, 31, 67, 143]}
  blue: {bits: 16..19, weights: [14, 31, 67, 143]}

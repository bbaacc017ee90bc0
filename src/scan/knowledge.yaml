# What `scan` looks for.

# Formats that bunkai does not open. Six bytes or more are also looked for inside files.
formats:
  PNG picture: 89504E470D0A1A0A
  GIF picture: "474946383961"
  JPEG picture: FFD8FFE000104A46
  TIFF picture: 49492A00
  DDS texture: 444453207C000000
  MAG picture: 4D414B493032
  PlayStation TIM picture: "1000000008000000"
  PlayStation executable: 50532D5820455845
  ELF executable: 7F454C46
  iNES ROM: 4E45531A
  RIFF file, such as WAV or AVI: "52494646"
  Ogg stream: 4F6767530002
  FLAC sound: 664C61430000
  MIDI file: 4D54686400000006
  VGM music: 56676D20
  zip archive: 504B03041400
  7z archive: 377ABCAF271C
  RAR archive: 526172211A07
  Microsoft cabinet: 4D53434600000000
  xz stream: FD377A585A00
  gzip stream: 1F8B0808
  PDF document: "255044462D31"

# Constants of generators: a 32-bit word in either byte order, or its halves in 16-bit code.
generators:
  Borland C and master.lib (borland): 0x015A4E35
  Microsoft C (msvc): 0x000343FD
  ANSI C (ansi): 0x41C64E6D
  Turbo Pascal and Delphi: 0x08088405
  Numerical Recipes: 0x0019660D
  Mersenne Twister: 0x9908B0DF
  Mersenne Twister's seeding: 0x6C078965
  drand48 and Java: 0xDEECE66D
  PCG and MMIX: 0x4C957F2D
  Nintendo's 64-bit generator: 0x5D588B65

# The commonest opcodes of each processor.
processors:
  z80: CD C9 C3 21 3A 32 3E 7E 77 28 18 11 FE E5 E1 DD 23 2A 22 ED
  x86: 8B 89 E8 83 50 74 75 EB C3 55 B8 46 24 E9 C7 85 0F 8D 5D EC
  "6502": A9 8D 85 A5 60 D0 F0 AD 4C BD C9 A0 A2 9D 29 B1 C8 90 B0 E6
  "68000": 4E 75 61 66 67 60 4A 2F 3C 41 42 43 48 4C 0C 70 B9 F9 6E 2D

# How a pointer's value may stand for an offset, as in a profile. The plainest come first.
mappings:
  - "size: 2"
  - "size: 2, endian: big"
  - "size: 4"
  - "size: 4, endian: big"
  - "size: 3"
  - "size: 3, endian: big"
  - "size: 2, unit: 2"
  - "size: 2, endian: big, unit: 2"
  - "size: 2, unit: 4"
  - "size: 2, unit: 16"
  - "size: 4, base: -0x8000000"
  - "mapping: relative"
  - "mapping: relative, endian: big"
  - "mapping: relative, size: 4"
  - "mapping: lorom"
  - "mapping: lorom, first_bank: 0x80"
  - "mapping: lorom, base: 512"
  - "mapping: lorom, first_bank: 0x80, base: 512"
  - "mapping: hirom"
  - "mapping: hirom, base: 512"
  - "mapping: gameboy"
  - "mapping: block, bank_size: 0x8000"
  - "mapping: block, bank_size: 0x4000"
  - "mapping: block, bank_size: 0x2000"
  - "mapping: block, bank_size: 0x1000"
  - "mapping: block, bank_size: 0x800"
  - "mapping: block, bank_size: 0x10"

# Common words, for finding text in a custom table by the distances between its letters.
words: >-
  THAT HAVE WITH THIS YOUR FROM THEY WILL WHAT HERE WHEN TION OULD IGHT THER MUST COME KNOW
  TIME BEEN WERE GAME OVER PLAY STAR PRES SCOR LEVE CONT SELE PUSH STAG KING FIND HELP TAKE
  GOOD WANT JUST LIKE SOME THIN THAN BACK NEED ONLY MORE THEM WELC PLEA LOOK

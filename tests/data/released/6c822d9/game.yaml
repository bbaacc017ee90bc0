title: A small game
files:
  game.bin:
    parts:
      main: {kind: code, cpu: z80, at: 0..0x6F, notes: "0 name start"}
      spare: {kind: free, at: 0x70..0x7F}
      messages: {kind: text, at: 0x84..0x9F, newline: 0A, pointers: {at: 0x80, count: 2}, complete: true}
      enemies:
        kind: records
        at: 0xA0
        count: 2
        fields:
          name: {type: text, size: 4}
          hp: u16
          element: {type: u8, bits: 0..1, values: {1: wind, 2: earth}}
          flies: {type: u8, bits: 7}
          score: {type: bcd, size: 1}
          greeting: {type: pointer}
          check: {type: checksum}
      colours:
        kind: palette
        at: 0xC0..0xC7
        format: {size: 2, red: {bits: 0..4}, green: {bits: 5..9}, blue: {bits: 10..14}}
      sets: {kind: lookup, at: 0xC8..0xCF, pens: 4}
      map: {kind: map, at: 0xD0..0xDF, columns: 4, tiles: tiles, cell: {tile: 0, flip_x: 7}}
      tiles:
        kind: tiles
        at: 0xE0..0xFF
        layout: {planes: [8, 0], x: 0..7, y: 0..112 by 16, stride: 128}
        colours: {palette: colours, lookup: sets}
  intro.bin: {kind: script, bytecode: intro, table: game.tbl}
bytecodes:
  intro:
    head: {opcode: u8}
    types:
      address: {is: jump, format: {size: 2}}
      line: {is: string, end: FF, translate: true, max: 40}
      cases: {is: list, count: u8, of: u8 address}
    opcodes: {1: say line, 2: goto address, 3: wait s8, 4: switch cases}
patches:
  fast: {help: No waiting, file: intro.bin, changes: {find: "03 ?? 02", at: 1, old: "05", new: "01"}}

# The tables in Touhou 3's OP.EXE, found by their own contents. If the file is packed, or a table
# was changed before, that table is left out with a warning.
files:
  OP.EXE:
    optional: true
    starts: 4D 5A
    kind: mz
    tentative: true
    parts:
      # One row for each player: Reimu, Mima, Marisa, Ellen, Kotohime, Kana, Rikako, Chiyuri, Yumemi.
      stage7_opponents:
        kind: records
        find: 03 01 01 05 01 07 0B 09 0D
        tentative: true
        count: 9
        fields:
          # A character is stored as 2 * id + 1 + palette.
          opponent: &character
            type: u8
            values: {1: reimu, 2: reimu_2, 3: mima, 4: mima_2, 5: marisa, 6: marisa_2, 7: ellen,
                     8: ellen_2, 9: kotohime, 10: kotohime_2, 11: kana, 12: kana_2, 13: rikako,
                     14: rikako_2, 15: chiyuri, 16: chiyuri_2, 17: yumemi, 18: yumemi_2}
      demo_players:
        kind: records
        find: 03 01 05 0D 07 0B 09 05
        tentative: true
        count: 4
        fields: {left: *character, right: *character}
      demo_seeds:
        kind: records
        find: 58 02 00 00 E8 03 00 00 80 0C 00 00 F4 01 00 00
        tentative: true
        count: 4
        fields: {seed: u32}

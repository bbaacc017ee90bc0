# The settings of TH04 and TH05.
files:
  MIKO.CFG:
    optional: true
    size: 10
    kind: records
    fields:
      rank: {type: u8, values: {0: easy, 1: normal, 2: hard, 3: lunatic, 0xFF: show_setup}}
      lives: u8
      bombs: u8
      music: {type: u8, values: {0: "off", 1: fm26, 2: fm86}}
      effects: {type: u8, values: {0: "off", 1: fm, 2: beep}}
      turbo: u8
      resident_segment: {type: u16, hex: true}
      debug: u8
      # TH04 starts the file afresh if this is wrong.
      sum: {type: checksum, covers: 0..5}

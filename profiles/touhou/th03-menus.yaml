# The labels of TH03's OP.EXE, from ReC98's decompilation. The centre of Option's left column is
# inferred from its labels' columns.
files:
  "夢時空?.DAT":
    members:
      MIKOFT.BFT:
        kind: gaiji
        # Bold digits and capitals, and the blank that pads the music values.
        reserved: [0xA0..0xC3, 0xCF]
        labels:
          start: {text: Start, id: 0x30, cells: 3}
          vs_start: {text: VS Start, id: 0x33, cells: 6}
          watch: {text: Watch, id: 0x39, cells: 4}
          option: {text: Option, id: 0x3D, cells: 4}
          music_room: {text: Music room, id: 0x41, cells: 7}
          quit: {text: Quit, id: 0x48, cells: 3}
          music: {text: Music, id: 0x4B, cells: 4}
          fm: {text: FM (86), id: 0x4F, cells: 4}
          midi: {text: MIDI (SC-88), id: 0x53, cells: 7}
          "off": {text: "off", id: 0x5A, cells: 2}
          key_config: {text: KeyConfig, id: 0x5C, cells: 6}
          type: {text: Type, id: 0x62, cells: 3}
          type_1: {text: "1", id: 0x65}
          type_2: {text: "2", id: 0x66}
          type_3: {text: "3", id: 0x67}
          key: {text: Key, id: 0x68, cells: 2}
          joy: {text: Joy, id: 0x6A, cells: 2}
          vs: {text: vs, id: 0x6C, cells: 2}
          rank: {text: Rank, id: 0x6E, cells: 3}
          easy: {text: Easy, id: 0x71, cells: 3}
          normal: {text: Normal, id: 0x74, cells: 4}
          hard: {text: Hard, id: 0x78, cells: 3}
          lunatic: {text: Lunatic, id: 0x7B, cells: 4}
          hiscore: {text: HiScore, id: 0x82, cells: 5}
          p1_vs: {text: 1P vs, id: 0x88, cells: 4, align: right}
          cpu: {text: CPU, id: 0x8C, cells: 4, align: left}
          cpu_vs: {text: CPU vs, id: 0x92, cells: 4, align: right}
          p2: {text: 2P, id: 0x96, cells: 4, align: left}
        screens:
          main:
            box_x: 160..295
            box_y: 256..383
            centre: 228
            lines:
              - {labels: start, column: 25, row: 17}
              - {labels: vs_start, column: 23, row: 18}
              - {labels: music_room, column: 22, row: 19}
              - {labels: hiscore, column: 24, row: 20}
              - {labels: option, column: 25, row: 21}
              - {labels: quit, column: 26, row: 22}
          option:
            box_x: 160..399
            box_y: 256..383
            centre: 340
            lines:
              - {labels: rank, column: 25, row: 17, centre: 228}
              - {labels: easy, column: 38, row: 17}
              - {labels: normal, column: 37, row: 17}
              - {labels: hard, column: 38, row: 17}
              - {labels: lunatic, column: 37, row: 17}
              - {labels: music, column: 25, row: 19, centre: 228}
              - {labels: "off", column: 39, row: 19}
              - {labels: fm, column: 37, row: 19}
              - {labels: midi, column: 35, row: 19}  # only if YUME.CFG says so
              - {labels: key_config, column: 23, row: 21, centre: 228}
              - {labels: [key, vs, key], column: 37, row: 21}
              - {labels: [joy, vs, key], column: 37, row: 21}
              - {labels: [key, vs, joy], column: 37, row: 21}
              - {labels: quit, column: 32, row: 22, centre: 280}
          vs:
            box_x: 160..399
            box_y: 256..383
            centre: 280
            lines:
              - {labels: [p1_vs, cpu], column: 27, row: 18}
              - {labels: [p1_vs, p2], column: 27, row: 19}
              - {labels: [cpu_vs, cpu], column: 27, row: 20}

# See docs/formats/clocktower.md. Built from a description of the PC script, and tested on generated ones.
title: "Clock Tower: The First Fear (Windows)"
checked: false
include: clocktower/script
files:
  CT.ADO:
    max_size: 163840
    max_entries: 2000
patches:
  no-registry:
    help: Act as if started with NOREG, reading the data from the current folder
    file: ct32.exe
    changes: {at: 0x529B, old: "74", new: "EB"}
  more-script:
    help: Load six blocks of script instead of five
    file: ct32.exe
    sets:
      CT.ADO: {max_size: 196608, max_entries: 1996}
    changes:
      # The last is a count of threads, but only the whole set is known to have been played.
      - {at: [0x116B2, 0x116E8, 0x1195D], old: "05", new: "06"}
      # The label table moves up to make room for the sixth block's pointer, and so gets shorter.
      - at: [0xBC7B, 0xBD35, 0xBD62, 0xD4DA, 0xD4FC, 0xDA58, 0xDA79, 0x103DA, 0x10407, 0x104F8,
             0x105BB, 0x105E8, 0x10703, 0x10730, 0x115FA, 0x11720]
        old: "2A"
        new: "2E"
      - {at: [0xBC8D, 0x11729], old: "D0", new: "CC"}

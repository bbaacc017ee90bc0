title: "Touhou 3: Phantasmagoria of Dim.Dream"
checked: false
include: [touhou/th03-menus, touhou/th03-op]
files:
  "夢時空?.DAT":
    holds: OPWIN.BFT
    kind: archive
    format: pc98-b
    # To translate the menus, put a font beside this file and name it:
    # members: {MIKOFT.BFT: {font: my-font.ttf}}
  YUME.CFG:
    optional: true
    size: 8
    kind: records
    fields:
      # The menu never offers MIDI, but shows its label if this says so.
      music: {type: u8, values: {0: "off", 1: fm, 2: midi}}
      keys: {type: u8, values: {0: key_vs_key, 1: joy_vs_key, 2: key_vs_joy}}
      rank: {type: u8, values: {0: easy, 1: normal, 2: hard, 3: lunatic}}
      resident_segment: {type: u16, at: 5, hex: true}
      debug: u8

title: "Touhou 2: Story of Eastern Wonderland"
checked: false
files:
  東方封魔.録:
    kind: archive
    format: pc98-a
    keys: keys/pc98-a.yaml
    variant: th02
  HUUMA.CFG:
    optional: true
    size: 8
    kind: records
    fields:
      rank: {type: u8, values: {0: easy, 1: normal, 2: hard, 3: lunatic}}
      music: u8
      bombs: u8
      lives: u8
      reduce_effects: u8
      resident_segment: {type: u16, hex: true}
      debug: u8

title: "Touhou 1: Highly Responsive to Prayers"
checked: false
files:
  東方靈異.伝:
    kind: archive
    format: pc98-a
    keys: keys/pc98-a.yaml
    variant: th01
  REIIDEN.CFG:
    optional: true
    size: 11
    starts: 52 45 49 49 44 45 4E
    kind: records
    fields:
      rank: {type: u8, at: 7, values: {0: easy, 1: normal, 2: hard, 3: lunatic}}
      music: u8
      bombs: u8
      lives_minus_2: u8

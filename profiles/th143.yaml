title: "Touhou 14.3: Impossible Spell Card"
checked: false
files:
  th143.dat:
    holds: "th143_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

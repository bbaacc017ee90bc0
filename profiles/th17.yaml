title: "Touhou 17: Wily Beast and Weakest Creature"
checked: false
files:
  th17.dat:
    holds: "th17_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

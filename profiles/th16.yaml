title: "Touhou 16: Hidden Star in Four Seasons"
checked: false
files:
  th16.dat:
    holds: "th16_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

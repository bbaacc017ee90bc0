title: "Touhou 15: Legacy of Lunatic Kingdom"
checked: false
files:
  th15.dat:
    holds: "th15_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

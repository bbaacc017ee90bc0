title: "Touhou 20: Fossilized Wonders"
checked: false
files:
  th20.dat:
    holds: "th20_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

title: "Touhou 13: Ten Desires"
checked: false
files:
  th13.dat:
    holds: "th13_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th13

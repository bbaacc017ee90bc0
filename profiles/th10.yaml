title: "Touhou 10: Mountain of Faith"
checked: false
files:
  th10.dat:
    holds: "th10_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th095

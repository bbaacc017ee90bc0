title: "Touhou 11: Subterranean Animism"
checked: false
files:
  th11.dat:
    holds: "th11_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th095

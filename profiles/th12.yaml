title: "Touhou 12: Undefined Fantastic Object"
checked: false
files:
  th12.dat:
    holds: "th12_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th12

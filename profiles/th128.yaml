title: "Touhou 12.8: Great Fairy Wars"
checked: false
files:
  th128.dat:
    holds: "th128_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th12

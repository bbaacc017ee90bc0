title: "Touhou 12.5: Double Spoiler"
checked: false
files:
  th125.dat:
    holds: "th125_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th12

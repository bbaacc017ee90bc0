title: "Touhou 9.5: Shoot the Bullet"
checked: false
files:
  th095.dat:
    holds: "th095_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th095

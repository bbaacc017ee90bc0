title: "Touhou 19: Unfinished Dream of All Living Ghost"
checked: false
files:
  th19.dat:
    holds: "th19_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

title: "Touhou 18.5: 100th Black Market"
checked: false
files:
  th185.dat:
    holds: "th185_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

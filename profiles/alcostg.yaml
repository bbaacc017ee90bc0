title: "Uwabami Breakers"
checked: false
files:
  alcostg.dat:
    holds: albgm.fmt
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th095

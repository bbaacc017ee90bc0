title: "Touhou 9: Phantasmagoria of Flower View"
checked: false
files:
  th09.dat:
    holds: "th09_*.ver"
    kind: archive
    format: pbgz
    keys: keys/pbgz.yaml
    variant: th09

title: "Touhou 9: Phantasmagoria of Flower View"
checked: false
include: touhou/msg
files:
  th09.dat:
    holds: "th09_*.ver"
    kind: archive
    format: pbgz
    keys: keys/pbgz.yaml
    variant: th09
    members:
      "*.msg": {kind: script, bytecode: th09, encoding: cp932, tentative: true}

title: "Touhou 11: Subterranean Animism"
checked: false
include: touhou/msg
files:
  th11.dat:
    holds: "th11_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th095
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th11, encoding: cp932, tentative: true}

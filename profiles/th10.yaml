title: "Touhou 10: Mountain of Faith"
checked: false
include: touhou/msg
files:
  th10.dat:
    holds: "th10_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th095
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th10, encoding: cp932, tentative: true}

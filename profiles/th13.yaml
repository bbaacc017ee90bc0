title: "Touhou 13: Ten Desires"
checked: false
include: touhou/msg
files:
  th13.dat:
    holds: "th13_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th13
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th13, encoding: cp932, tentative: true}

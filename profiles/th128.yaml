title: "Touhou 12.8: Great Fairy Wars"
checked: false
include: touhou/msg
files:
  th128.dat:
    holds: "th128_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th12
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th128, encoding: cp932, tentative: true}

title: "Touhou 12.5: Double Spoiler"
checked: false
include: touhou/msg
files:
  th125.dat:
    holds: "th125_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th12
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th12, encoding: cp932, tentative: true}

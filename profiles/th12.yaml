title: "Touhou 12: Undefined Fantastic Object"
checked: false
include: touhou/msg
files:
  th12.dat:
    holds: "th12_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th12
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th12, encoding: cp932, tentative: true}

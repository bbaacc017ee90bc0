title: "Touhou 14: Double Dealing Character"
checked: false
include: touhou/msg
files:
  th14.dat:
    holds: "th14_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th14, encoding: cp932, tentative: true}
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

title: "Touhou 17: Wily Beast and Weakest Creature"
checked: false
include: touhou/msg
files:
  th17.dat:
    holds: "th17_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th16, encoding: cp932, tentative: true}
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

title: "Touhou 15: Legacy of Lunatic Kingdom"
checked: false
include: touhou/msg
files:
  th15.dat:
    holds: "th15_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14
    members:
      "e??.msg": {kind: raw}
      "staff*.msg": {kind: raw}
      "mission.msg": {kind: raw}
      "*.msg": {kind: script, bytecode: th143, encoding: cp932, tentative: true}
  thbgm.dat:
    optional: true
    starts: 5A 57 41 56
    kind: soundtrack
    min_seconds: 0

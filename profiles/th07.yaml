title: "Touhou 7: Perfect Cherry Blossom"
checked: false
include: touhou/msg
files:
  "th07*.dat":
    starts: 50 42 47 34
    holds: "th07*"
    kind: archive
    format: pbg4
    members:
      "msg*.dat": {kind: script, bytecode: th06, encoding: cp932, tentative: true}
      "*.msg": {kind: script, bytecode: th06, encoding: cp932, tentative: true}

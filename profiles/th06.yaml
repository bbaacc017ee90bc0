title: "Touhou 6: Embodiment of Scarlet Devil"
checked: false
include: touhou/msg
files:
  "紅魔郷*.DAT":
    aliases: ["th06*.dat", "*MD.DAT", "*ST.DAT"]
    starts: 50 42 47 33
    holds: ["ver0???.dat", "th06_*"]
    kind: archive
    format: pbg3
    members:
      "msg*.dat": {kind: script, bytecode: th06, encoding: cp932, tentative: true}
      "*.msg": {kind: script, bytecode: th06, encoding: cp932, tentative: true}

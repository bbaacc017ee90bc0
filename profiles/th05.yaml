title: "Touhou 5: Mystic Square"
checked: false
include: touhou/miko-cfg
files:
  "怪綺談?.DAT":
    kind: archive
    format: pc98-b

title: "Touhou 12.3: Hisoutensoku"
checked: false
files:
  "th123?.dat":
    kind: archive
    format: tf-b

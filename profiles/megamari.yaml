title: "MegaMari"
checked: false
files:
  "megamari*.dat":
    kind: archive
    format: tf-a-long

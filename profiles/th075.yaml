title: "Touhou 7.5: Immaterial and Missing Power"
checked: false
files:
  "th075*.dat":
    kind: archive
    format: tf-a

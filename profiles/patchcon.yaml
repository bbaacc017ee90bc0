title: "PatchCon"
checked: false
files:
  "td0?.dat":
    kind: archive
    format: tf-b-plain

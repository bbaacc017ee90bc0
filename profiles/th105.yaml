title: "Touhou 10.5: Scarlet Weather Rhapsody"
checked: false
files:
  "th105?.dat":
    kind: archive
    format: tf-b

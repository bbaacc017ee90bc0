title: "Touhou 17.5: Sunken Fossil World"
checked: false
files:
  "data.cg?":
    kind: archive
    format: cga
    keys: keys/cga.yaml

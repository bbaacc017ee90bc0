title: "Touhou 7: Perfect Cherry Blossom"
checked: false
files:
  "th07*.dat":
    starts: 50 42 47 34
    holds: "th07*"
    kind: archive
    format: pbg4

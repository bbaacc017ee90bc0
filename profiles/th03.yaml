title: "Touhou 3: Phantasmagoria of Dim.Dream"
checked: false
files:
  "夢時空?.DAT":
    kind: archive
    format: pc98-b

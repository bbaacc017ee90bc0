title: "Touhou 15.5: Antinomy of Common Flowers"
checked: false
files:
  "th155*.pak":
    kind: tfpk
    format: tfpk
    keys: keys/tfpk.yaml

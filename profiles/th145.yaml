title: "Touhou 14.5: Urban Legend in Limbo"
checked: false
files:
  "th145*.pak":
    kind: tfpk
    format: tfpk
    keys: keys/tfpk.yaml

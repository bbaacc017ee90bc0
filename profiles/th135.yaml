title: "Touhou 13.5: Hopeless Masquerade"
checked: false
files:
  "th135*.pak":
    kind: tfpk
    format: tfpk
    keys: keys/tfpk.yaml

title: "Touhou 1: Highly Responsive to Prayers"
checked: false
files:
  東方靈異.伝:
    kind: archive
    format: pc98-a
    keys: keys/pc98-a.yaml
    variant: th01

title: "Touhou 2: Story of Eastern Wonderland"
checked: false
files:
  東方封魔.録:
    kind: archive
    format: pc98-a
    keys: keys/pc98-a.yaml
    variant: th02

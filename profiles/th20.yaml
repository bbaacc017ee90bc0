title: "Touhou 20: Fossilized Wonders"
checked: false
files:
  th20.dat:
    aliases: th20tr.dat
    holds: "th20_*.ver"
    kind: archive
    format: tha1
    keys: keys/tha1.yaml
    variant: th14

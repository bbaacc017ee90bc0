title: "Touhou 8: Imperishable Night"
checked: false
files:
  th08.dat:
    aliases: th08tr.dat
    holds: "th08_*.ver"
    kind: archive
    format: pbgz
    keys: keys/pbgz.yaml
    variant: th08

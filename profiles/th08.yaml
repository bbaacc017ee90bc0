title: "Touhou 8: Imperishable Night"
checked: false
files:
  th08.dat:
    holds: "th08_*.ver"
    kind: archive
    format: pbgz
    keys: keys/pbgz.yaml
    variant: th08

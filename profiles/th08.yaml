title: "Touhou 8: Imperishable Night"
checked: false
include: touhou/msg
files:
  th08.dat:
    holds: "th08_*.ver"
    kind: archive
    format: pbgz
    keys: keys/pbgz.yaml
    variant: th08
    members:
      "msg*.dat": {kind: script, bytecode: th08, encoding: cp932, tentative: true}
      "*.msg": {kind: script, bytecode: th08, encoding: cp932, tentative: true}

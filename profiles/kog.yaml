title: "Seihou 2: Kioh Gyoku"
checked: false
files:
  MUSIC.DAT:
    starts: 50 42 47 33
    holds: "POS/kog_*"
    kind: archive
    format: pbg3
  ENEMY.DAT:
    starts: 50 42 47 33
    holds: MUSIC/TITLE
    optional: true
    kind: archive
    format: pbg3

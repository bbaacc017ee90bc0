# Written by bunkai unpack. Paths are relative to this folder.
format: 1
game: "../game"
profile_file: "../game.yaml"
originals:
  - {name: "game.bin", size: 256, hash: "5d5092513c22adc4cd582eb27a1f213c"}
  - {name: "intro.bin", size: 22, hash: "fb2514eb98b5da64b1799354bb85a19e"}
  - {name: "readme.txt", size: 16, hash: "6df883fd9d4c927bb0cec3394d1c5074"}

title: Vulgus (Capcom, 1984), set 2
checked: false
include:
  - boards/vulgus
  - boards/vulgus-planets
  - known/vulgusa
parent: vulgus
machine: {video: {rotate: 90}}

files:
  v2:
    {region: maincpu, offset: 0x0000, size: 0x2000, crc32: 3e18ff62,
     sha1: 03f61cc25b4c258effac2172f25641b668a1ae97}
  v3:
    {region: maincpu, offset: 0x2000, size: 0x2000, crc32: b4650d82,
     sha1: 4567dfe2b12c59f8c75f5198a136a9afe4975e09}
  v4:
    {region: maincpu, offset: 0x4000, size: 0x2000, crc32: 5b26355c,
     sha1: 4220b70ad2bdfe269d4ac4e957114dbd3cea0975}
  v5:
    {region: maincpu, offset: 0x6000, size: 0x2000, crc32: 4ca7f10e,
     sha1: a3c278aecbb63063b660854ccef6fbaff7e58e32}

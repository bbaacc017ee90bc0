title: Vulgus (Capcom, 1984), Japan
checked: false
include:
  - boards/vulgus
  - boards/vulgus-planets
parent: vulgus

files:
  1-4n.bin:
    {region: maincpu, offset: 0x0000, size: 0x2000, crc32: fe5a5ca5,
     sha1: bb1b5ba5ce54f5e329d23fb8ad1357f65f10d6bf}
  1-5n.bin:
    {region: maincpu, offset: 0x2000, size: 0x2000, crc32: 847e437f,
     sha1: 1d45ca0b92e7aa3099b8a61c27629d9bec3f25b8}
  1-6n.bin:
    {region: maincpu, offset: 0x4000, size: 0x2000, crc32: 4666c436,
     sha1: a2c921f30f91fead59c4d85d4a5ea8acbcfbf424}
  1-7n.bin:
    {region: maincpu, offset: 0x6000, size: 0x2000, crc32: ff2097f9,
     sha1: 49789c26a2adde043e5dba9d45a89509a211f05c}

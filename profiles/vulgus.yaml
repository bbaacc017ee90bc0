title: Vulgus (Capcom, 1984), set 1
checked: false
include:
  - boards/vulgus
  - boards/vulgus-planets

files:
  vulgus.002:
    {region: maincpu, offset: 0x0000, size: 0x2000, crc32: e49d6c5d,
     sha1: 48072aaa1f2603b6301d7542cc3df10ead2847bb}
  vulgus.003:
    {region: maincpu, offset: 0x2000, size: 0x2000, crc32: 51acef76,
     sha1: 14dda82b90f9c3a309561a73c300cb54b5fca77d}
  vulgus.004:
    {region: maincpu, offset: 0x4000, size: 0x2000, crc32: 489e7f60,
     sha1: f3f685955fc42f238909dcdb5edc4c117e5543db}
  vulgus.005:
    {region: maincpu, offset: 0x6000, size: 0x2000, crc32: de3a24a8,
     sha1: 6bc9dda7dbbbef82e9f61c9d5cf1555e5290b249}

# The names of tracks, from bgmlib's tables. Each also gives the name of its loop file.
names: [
  # TH17.5
  data/bgm/op.ogg, data/bgm/staff_roll.ogg, data/bgm/talk_ed.ogg, data/bgm/talk_forest.ogg,
  data/bgm/talk_underground.ogg, data/bgm/talk_town.ogg, data/bgm/talk_Inferno.ogg,
  data/bgm/talk_reactor.ogg, data/bgm/talk_oil.ogg, data/bgm/talk_waterhell.ogg,
  data/bgm/talk_scarlet.ogg, data/bgm/reimu1.ogg, data/bgm/marisa1.ogg, data/bgm/yamame1.ogg,
  data/bgm/kogasa1.ogg, data/bgm/murasa1.ogg, data/bgm/kanako1.ogg, data/bgm/jyoon1.ogg,
  data/bgm/yuugi1.ogg, data/bgm/utuho1.ogg, data/bgm/niwatari1.ogg, data/bgm/flandre1.ogg,
  data/bgm/talk_door.ogg, data/bgm/okina1.ogg, data/bgm/toutetu1.ogg, data/bgm/toutetu2.ogg,
]

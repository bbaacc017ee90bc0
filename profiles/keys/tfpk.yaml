variants:
  th135:
    modulus: C79A9E9BFBC20CB0C3E7AE274967628A78BBD12CB24DF487C70935F701F82EE5493B836B8426AA429AE1CCEE08A2151C42E748B19CCE7AD9401A4DD436375C89
  th135-english:
    modulus: FF657274616952202D2D20696F6B6E616C46207373656C4220646F472079614D088BF4755D78B1C8937F40EA34A585C11B8D631775982DA817453131514F6E8D
  th145:
    modulus: C643E09D355E981DBE636D3A5F840F49B8E853F54206373B3625CB65CEDD688CF75D720AC047BDFA3B104CD22CFE7203104DD885153555A35AAFC34A3BF3E237
  th155:
    modulus: C44D6A2F05782C0FD75C8297176091DD6F836181D14E069B9437D2984DE47BBF4260A78F88D6FDFEE1F56A0B29CF0BED66F0AC4ED7EF96068BFA8E3348A3027D
  th145-english: {}  # its blocks are in the clear

# The names of tracks, from bgmlib's tables. Each also gives the name of its loop file.
names: [
  # TH13.5
  data/bgm/reimu1.ogg, data/bgm/marisa1.ogg, data/bgm/ichirin1.ogg, data/bgm/hijiri1.ogg,
  data/bgm/futo1.ogg, data/bgm/miko1.ogg, data/bgm/nitori1.ogg, data/bgm/koishi1.ogg,
  data/bgm/mamizou1.ogg, data/bgm/chuboss1.ogg, data/bgm/kokoro1.ogg, data/bgm/op.ogg,
  data/bgm/title.ogg, data/bgm/kaiwa1.ogg, data/bgm/kaiwa3.ogg, data/bgm/kaiwa5.ogg,
  data/bgm/win.ogg, data/bgm/ed.ogg, data/bgm/staffroll.ogg, data/bgm/charasel.ogg,
  data/bgm/reimu2.ogg, data/bgm/marisa2.ogg, data/bgm/ichirin2.ogg, data/bgm/hijiri2.ogg,
  data/bgm/futo2.ogg, data/bgm/miko2.ogg, data/bgm/nitori2.ogg, data/bgm/koishi2.ogg,
  data/bgm/mamizou2.ogg, data/bgm/kokoro2.ogg, data/bgm/maxwaza.ogg,
  # TH14.5
  data/bgm/mokou1.ogg, data/bgm/sinmyoumaru1.ogg, data/bgm/select.ogg, data/bgm/ta02.ogg,
  data/bgm/ta01.ogg, data/bgm/ta04.ogg, data/bgm/ta03.ogg, data/bgm/ta06.ogg, data/bgm/ta05.ogg,
  data/bgm/ta07.ogg, data/bgm/st02_1.ogg, data/bgm/st01_1.ogg, data/bgm/st03_1.ogg,
  data/bgm/st04_1.ogg, data/bgm/st05_1.ogg, data/bgm/kasen1.ogg, data/bgm/usami1.ogg,
  # TH15.5
  data/bgm/155reimu1.ogg, data/bgm/155marisa1.ogg, data/bgm/155ichirin1.ogg,
  data/bgm/155hijiri1.ogg, data/bgm/155futo1.ogg, data/bgm/155miko1.ogg, data/bgm/155nitori1.ogg,
  data/bgm/155koishi1.ogg, data/bgm/155mamizou1.ogg, data/bgm/155kokoro1.ogg,
  data/bgm/155mokou1.ogg, data/bgm/155sinmyoumaru1.ogg, data/bgm/155kasen1.ogg,
  data/bgm/155usami1.ogg, data/bgm/155udonge1.ogg, data/bgm/155doremy1.ogg,
  data/bgm/155tenshi1.ogg, data/bgm/155yukari1.ogg, data/bgm/bgst01.ogg, data/bgm/bgst02.ogg,
  data/bgm/bgst03.ogg, data/bgm/bgst04.ogg, data/bgm/bgst05.ogg, data/bgm/bgst06.ogg,
  data/bgm/bgst07.ogg, data/bgm/bgst08.ogg, data/bgm/bgst09.ogg, data/bgm/bgst10.ogg,
  data/bgm/bgst11.ogg, data/bgm/bgst12.ogg, data/bgm/bgst13.ogg, data/bgm/bgst14.ogg,
  data/bgm/bgst15.ogg, data/bgm/bgst16.ogg, data/bgm/bgst17.ogg, data/bgm/midboss.ogg,
  data/bgm/lastboss.ogg, data/bgm/145st01.ogg, data/bgm/145st02.ogg, data/bgm/145st03.ogg,
  data/bgm/145st04.ogg, data/bgm/story01.ogg, data/bgm/story02.ogg, data/bgm/story03.ogg,
  data/bgm/story04.ogg, data/bgm/story05.ogg, data/bgm/story06.ogg, data/bgm/story07.ogg,
  data/bgm/story08.ogg, data/bgm/story09.ogg, data/bgm/ending.ogg, data/bgm/th155op1.ogg,
  data/bgm/th155op2.ogg, data/bgm/staffroll0.ogg, data/bgm/th155op3.ogg, data/bgm/staffroll1.ogg,
  data/bgm/th155op4.ogg, data/bgm/staffroll2.ogg,
  data/bgm/bgm.csv,
]

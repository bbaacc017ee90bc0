# How the Vulgus board runs. The sound CPU cannot answer the main one, so it is left out.
machine:
  cpu: z80
  line_cycles: 192
  lines: 262
  blank_line: 240
  unmapped: 0
  memory:
    program: {at: 0..0x9FFF, region: maincpu}
    scroll_low: {at: 0xC802..0xC803, video: true}
    scroll_high: {at: 0xC902..0xC903, video: true}
    sprites: {at: 0xCC00..0xCC7F, video: true}
    tiles: {at: 0xD000..0xDFFF, video: true}
    work: {at: 0xE000..0xEFFF}
  latches:
    sound: {at: 0xC800}
    coin_counters: {at: 0xC804, mask: 0x03}
    flip: {at: 0xC804, mask: 0x80}
    palette_bank: {at: 0xC805, mask: 0x03}
  interrupts:
    - {byte: 0xD7}
  inputs:
    system:
      at: 0xC000
      idle: 0xFF
      buttons:
        start1: {mask: 0x01, random: 10}
        start2: {mask: 0x02}
        coin2: {mask: 0x40}
        coin1: {mask: 0x80, random: 5}
    player1:
      at: 0xC001
      idle: 0xFF
      buttons:
        right: {mask: 0x01, random: 35}
        left: {mask: 0x02, random: 35}
        down: {mask: 0x04, random: 25}
        up: {mask: 0x08, random: 25}
        fire: {mask: 0x10, random: 50}
        bomb: {mask: 0x20, random: 5}
    player2:
      at: 0xC002
      idle: 0xFF
      buttons:
        right2: {mask: 0x01}
        left2: {mask: 0x02}
        down2: {mask: 0x04}
        up2: {mask: 0x08}
        fire2: {mask: 0x10}
        bomb2: {mask: 0x20}
    dip1:
      at: 0xC003
      idle: 0xFF
      switches:
        lives: {mask: 0x03, settings: {1: 1, 2: 2, 3: 3, 5: 0}}
        coin_b:
          mask: 0x1C
          settings: {5c1p: 0x10, 4c1p: 0x08, 3c1p: 0x18, 2c1p: 0x04, 1c1p: 0x1C, 1c2p: 0x0C, 1c3p: 0x14}
        coin_a:
          mask: 0xE0
          settings: {5c1p: 0x80, 4c1p: 0x40, 3c1p: 0xC0, 2c1p: 0x20, 1c1p: 0xE0, 1c2p: 0x60, 1c3p: 0xA0, free: 0}
    dip2:
      at: 0xC004
      idle: 0x7F
      switches:
        demo_music: {mask: 0x04, settings: {off: 0, on: 0x04}}
        demo_sound: {mask: 0x08, settings: {off: 0, on: 0x08}}
        bonus:
          mask: 0x70
          settings: {10k50k: 0x30, 10k60k: 0x50, 10k70k: 0x10, 20k60k: 0x70, 20k70k: 0x60, 20k80k: 0x20, 30k70k: 0x40, none: 0}
        cabinet: {mask: 0x80, settings: {upright: 0, cocktail: 0x80}}
  video:
    width: 256
    height: 256
    visible: 16..239
    rotate: 270
    layers:
      background:
        type: tiles
        graphics: tiles
        columns: 32
        rows: 32
        let: {attribute: peek(0xDC00 + 32 * column + row)}
        code: peek(0xD800 + 32 * column + row) + 2 * (attribute & 0x80)
        set: attribute & 0x1F
        bank: palette_bank
        flip_x: attribute & 0x20
        flip_y: attribute & 0x40
        scroll_x: peek(0xC803) + 256 * peek(0xC903)
        scroll_y: peek(0xC802) + 256 * peek(0xC902)
        mirror_x: flip
        mirror_y: flip
      sprites:
        type: sprites
        graphics: sprites
        count: 32
        let: {at: 0xCC00 + 4 * n, attribute: peek(at + 1)}
        code: peek(at)
        set: attribute & 0x0F
        height: 1 + (attribute >= 0x40) + 2 * (attribute >= 0x80)
        y: peek(at + 2)
        x: peek(at + 3)
        hidden: peek(at + 2) == 0
        mirror_x: flip
        mirror_y: flip
      text:
        type: tiles
        graphics: chars
        columns: 32
        rows: 32
        let: {attribute: peek(0xD400 + n)}
        code: peek(0xD000 + n) + 2 * (attribute & 0x80)
        set: attribute & 0x3F
        mirror_x: flip
        mirror_y: flip

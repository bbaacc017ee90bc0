# How the 1942 board runs. The sound CPU cannot answer the main one, so it is left out.
machine:
  cpu: z80
  line_cycles: 192
  lines: 262
  blank_line: 246
  unmapped: 0
  memory:
    program: {at: 0..0x7FFF, region: maincpu}
    banked: {at: 0x8000..0xBFFF, region: maincpu, offset: 0x10000, bank: rom_bank, banks: 4, fill: 0xFF}
    sprites: {at: 0xCC00..0xCC7F, video: true}
    tiles: {at: 0xD000..0xDBFF, video: true}
    work: {at: 0xE000..0xEFFF}
  latches:
    sound: {at: 0xC800}
    scroll_low: {at: 0xC802}
    scroll_high: {at: 0xC803}
    coin_counters: {at: 0xC804, mask: 0x03}
    sound_reset: {at: 0xC804, mask: 0x10}
    flip: {at: 0xC804, mask: 0x80}
    palette_bank: {at: 0xC805, mask: 0x03}
    rom_bank: {at: 0xC806, mask: 0x03}
  interrupts:
    - {line: 109, byte: 0xCF}
    - {line: 240, byte: 0xD7}
  inputs:
    system:
      at: 0xC000
      idle: 0xFF
      buttons:
        start1: {mask: 0x01, random: 10}
        start2: {mask: 0x02}
        service: {mask: 0x10}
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
        loop: {mask: 0x20, random: 5}
    player2:
      at: 0xC002
      idle: 0xFF
      buttons:
        right2: {mask: 0x01}
        left2: {mask: 0x02}
        down2: {mask: 0x04}
        up2: {mask: 0x08}
        fire2: {mask: 0x10}
        loop2: {mask: 0x20}
    dip1:
      at: 0xC003
      idle: 0x77
      switches:
        coin_a:
          mask: 0x07
          settings: {4c1p: 0x01, 3c1p: 0x02, 2c1p: 0x04, 1c1p: 0x07, 2c3p: 0x03, 1c2p: 0x06, 1c4p: 0x05, free: 0x00}
        cabinet: {mask: 0x08, settings: {upright: 0, cocktail: 0x08}}
        bonus:
          mask: 0x30
          settings: {20k80k: 0x30, 20k100k: 0x20, 30k80k: 0x10, 30k100k: 0x00}
        lives: {mask: 0xC0, settings: {1: 0x80, 2: 0x40, 3: 0xC0, 5: 0}}
    dip2:
      at: 0xC004
      idle: 0xFF
      switches:
        coin_b:
          mask: 0x07
          settings: {4c1p: 0x01, 3c1p: 0x02, 2c1p: 0x04, 1c1p: 0x07, 2c3p: 0x03, 1c2p: 0x06, 1c4p: 0x05, free: 0x00}
        test: {mask: 0x08, settings: {off: 0x08, on: 0}}
        flip: {mask: 0x10, settings: {off: 0x10, on: 0}}
        difficulty:
          mask: 0x60
          settings: {easy: 0x40, normal: 0x60, hard: 0x20, hardest: 0x00}
        freeze: {mask: 0x80, settings: {off: 0x80, on: 0}}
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
        rows: 16
        let: {attribute: peek(0xD810 + 32 * column + row)}
        code: peek(0xD800 + 32 * column + row) + 2 * (attribute & 0x80)
        set: attribute & 0x1F
        bank: palette_bank
        flip_x: attribute & 0x20
        flip_y: attribute & 0x40
        scroll_x: scroll_low + 256 * scroll_high
        mirror_x: flip
        mirror_y: flip
      sprites:
        type: sprites
        graphics: sprites
        count: 32
        let: {at: 0xCC00 + 4 * n, attribute: peek(at + 1)}
        code: (peek(at) & 0x7F) + 4 * (attribute & 0x20) + 2 * (peek(at) & 0x80)
        set: attribute & 0x0F
        height: 1 + (attribute >= 0x40) + 2 * (attribute >= 0x80)
        y: peek(at + 2)
        x: peek(at + 3) - 16 * (attribute & 0x10)
        # The last sixteen share eight places: half above the middle of the screen, half below.
        top: (129 - 2 * flip) * (n >= 24)
        bottom: 255 - (127 + 2 * flip) * (n / 8 == 2)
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

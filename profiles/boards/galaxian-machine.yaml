# How the Galaxian board runs.
machine:
  cpu: z80
  line_cycles: 192
  lines: 264
  blank_line: 240
  unmapped: 0xFF
  memory:
    program: {at: 0..0x3FFF, region: maincpu}
    work: {at: 0x4000..0x43FF, mirror: 0x400}
    tiles: {at: 0x5000..0x53FF, mirror: 0x400, video: true}
    objects: {at: 0x5800..0x58FF, mirror: 0x700, video: true}
  latches:
    lamp1: {at: 0x6000, mirror: 0x7F8, mask: 1}
    lamp2: {at: 0x6001, mirror: 0x7F8, mask: 1}
    coin_lockout: {at: 0x6002, mirror: 0x7F8, mask: 1}
    coin_counter: {at: 0x6003, mirror: 0x7F8, mask: 1}
    hum_rate: {at: 0x6004, mirror: 0x7FB, mask: 1}
    sound: {at: 0x6800, mirror: 0x7FF, mask: 1}
    nmi_enable: {at: 0x7001, mirror: 0x7F8, mask: 1}
    stars: {at: 0x7004, mirror: 0x7F8, mask: 1}
    flip_x: {at: 0x7006, mirror: 0x7F8, mask: 1}
    flip_y: {at: 0x7007, mirror: 0x7F8, mask: 1}
    pitch: {at: 0x7800, mirror: 0x7FF}
  interrupts:
    - {nmi: true, enable: nmi_enable}
  watchdog: {at: 0x7800, mirror: 0x7FF, frames: 8}
  inputs:
    in0:
      at: 0x6000
      mirror: 0x7FF
      buttons:
        coin1: {mask: 0x01, random: 5}
        coin2: {mask: 0x02}
        left: {mask: 0x04, random: 35}
        right: {mask: 0x08, random: 35}
        fire: {mask: 0x10, random: 50}
        service: {mask: 0x80}
      switches:
        cabinet: {mask: 0x20, settings: {upright: 0, cocktail: 0x20}}
        test: {mask: 0x40, settings: {off: 0, on: 0x40}}
    in1:
      at: 0x6800
      mirror: 0x7FF
      buttons:
        start1: {mask: 0x01, random: 10}
        start2: {mask: 0x02}
        left2: {mask: 0x04}
        right2: {mask: 0x08}
        fire2: {mask: 0x10}
      switches:
        coinage: {mask: 0xC0, settings: {1c1p: 0, 2c1p: 0x40, 1c2p: 0x80, free: 0xC0}}
    in2:
      at: 0x7000
      mirror: 0x7FF
      idle: 0x04
      switches:
        bonus: {mask: 0x03, settings: {7000: 0, 10000: 1, 12000: 2, 20000: 3}}
        lives: {mask: 0x04, settings: {2: 0, 3: 0x04}}
  video:
    width: 256
    height: 256
    visible: 16..239
    rotate: 90
    live: true
    layers:
      stars:
        type: stars
        register: {bits: 17, tap: 12, mask: 0x1FE01, match: 0x1FE00, colour_bit: 3, levels: [0, 214, 194, 255]}
        enable: stars
        drift: 2 * flip_x - 1
      tiles:
        type: tiles
        graphics: gfx/tiles
        columns: 32
        rows: 32
        code: peek(0x5000 + n)
        set: peek(0x5801 + 2 * column) & 7
        scroll_y: peek(0x5800 + 2 * column)
        mirror_x: flip_x
        mirror_y: flip_y
      sprites:
        type: sprites
        graphics: gfx/sprites
        count: 8
        let:
          at: 0x5840 + 4 * n
          left_edge: peek(at + 3) + 1
          top_edge: 240 - peek(at) + (n < 3)
        code: peek(at + 1) & 0x3F
        set: peek(at + 2) & 7
        # Edges wrap after the screen is flipped, so this layer cannot simply be mirrored.
        x: (left_edge + flip_x * (240 - 2 * left_edge)) & 0xFF
        y: (top_edge + flip_y * (240 - 2 * top_edge)) & 0xFF
        flip_x: (peek(at + 1) >> 6 & 1) ^ flip_x
        flip_y: (peek(at + 1) >> 7) ^ flip_y
        left: 17 - 17 * flip_x
        right: 255 - 17 * flip_x
      shells:
        type: bullets
        count: 7
        one_per_line: true
        x: 251 - peek(0x5863 + 4 * n)
        y: ((peek(0x5861 + 4 * n) ^ 255 * !flip_y) + (n < 3)) & 0xFF
        width: 4
        colour: 0xFFFFFF
      missile:
        type: bullets
        count: 1
        x: 251 - peek(0x587F)
        y: peek(0x587D) ^ 255 * !flip_y
        width: 4
        colour: 0xFFFF00

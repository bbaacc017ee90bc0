# Dialogue scripts. Each game changes some opcodes of the one before: 7 is as 6, 12.5 as 12, 15 as
# 14.3, 16.5 and 17 as 16, and 20 as 19. Only layouts are known, so most opcodes go by their number.
bytecodes:
  th06:
    table: {count: u32, format: {size: 4}}
    head: {time: u16, opcode: u8, length: u8}
    types:
      flags: {size: 4, hex: true}
      text: {is: string, rest: true, end: "00", align: 4, translate: true}
    opcodes:
      0: stop
      1: op_1 s16 s16
      2: op_2 s16 s16
      3: text_3 s16 s16 text
      4: op_4 s32
      5: op_5 s16 s16
      6: op_6
      7: op_7 s32
      8: text_8 s16 s16 text
      9: op_9 s32
      10: op_10
      11: op_11
      12: op_12
      13: op_13 s32
      14: op_14
  th08:
    like: th06
    types:
      text: {cipher: {key: 0x77}}
    opcodes:
      15: op_15 s32 s32 s32 s32 s32
      16: text_16 text
      17: op_17 s32 s32
      18: op_18 s32
      19: text_19 text
      20: text_20 text
      21: op_21 s32
      22: op_22
  th09:
    like: th08
    table: {extra: flags}
    types:
      text: {cipher: {step: 7, growth: 16}}
    opcodes:
      8: op_8
      15: op_15 s32 s32 s32
      23: op_23 s32
      24: op_24
      25: op_25
      28: op_28 s32
  th10:
    like: th09
    opcodes:
      1: op_1 s32
      2: op_2 s32
      3: op_3
      4: op_4
      5: op_5
      7: op_7
      10: op_10 s32
      12: op_12 s32
      14: op_14 s32
      17: text_17 text
      18: op_18
      19: op_19
      20: op_20
      21: op_21
      22: op_22
      23: op_23
      25: op_25 s32
  th11:
    like: th10
    opcodes:
      9: op_9
      10: op_10 s32
      11: op_11 s32
      12: op_12
  th12:
    like: th11
    opcodes:
      27: op_27 f32
  th128:
    like: th12
    opcodes:
      28: op_28 f32 f32
      29: op_29 s32
      30: op_30
  th13:
    like: th128
    opcodes:
      31: op_31 s32
  th14:
    like: th13
    opcodes:
      5: op_5 s32
      8: op_8 s32
      14: op_14 s32 s32
      20: op_20 s32
      32: op_32 s32
  th143:
    like: th14
    opcodes:
      33: op_33 s32
  th16:
    like: th143
    opcodes:
      19: op_19 s32
      34: op_34 s32 s32
      35: op_35
  th18:
    like: th16
    opcodes:
      4: op_4 s32
      7: op_7 s32
      13: op_13 s32 s32
      36: op_36
  th185:
    like: th18
    opcodes:
      37: op_37
      38: op_38
      39: op_39
  th19:
    like: th185
    opcodes:
      42: op_42 s32
      43: op_43 s32
      44: op_44 f32 f32
      45: op_45 f32 f32
      46: op_46 s32 s32
      47: op_47 s32 s32
      50: op_50 s32
      51: op_51 s32
      52: op_52
      53: op_53
      54: op_54
      55: op_55
      56: op_56

# The seven script modules. Dialogue is elsewhere: calls refer to it by number.
title: Beneath a Steel Sky
checked: true
files:
  sky.dnr: {}
  sky.dsk:
    kind: indexed
    index: sky.dnr
    first: 4
    stride: 8
    id: {at: 0, bits: 16}
    start: {at: 2, bits: 23, far_unit: 16}
    length: {at: 5, bits: 22}
    members:
      6040?: {kind: script, bytecode: sky}
bytecodes:
  sky:
    table: {count: u16, format: {unit: 2}}
    head: {opcode: u16}
    types:
      source: {variables: {var: 0..0xFFFC}, step: 4}
      destination: {variables: {var: 0..0xFFFC}, step: 4, written: true}
      function: {variables: {fn: 0..0xFFFC}, step: 4}
      forward: {is: jump, format: {mapping: relative, base: 2, signed: false}}
      either_way: {is: jump, format: {mapping: relative, base: 2}}
      branch: {is: jump, format: {mapping: relative, signed: false}}
      cases: {is: list, count: u16, of: u16 branch}
    opcodes:
      0: push_variable source
      1: less
      2: push u16
      3: not_equal
      4: and
      5: jump_if_zero forward
      6: pop_variable destination
      7: minus
      8: plus
      9: jump forward
      10: or
      11: call u16 function
      12: greater
      13: exit
      14: switch cases branch
      15: push_field u16
      16: pop_field u16
      17: equal
      18: jump_if_set either_way
      19: exit_too
      20: restart

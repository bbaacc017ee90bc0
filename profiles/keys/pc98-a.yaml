variants:
  th01: {xor: 0x76, max_members: 64}
  th02: {xor: 0x12, max_members: 254}

# The rows are for the letters M, T, A, J, E, W, - and *. The first variant with a mark is taken.
variants:
  th08:
    # The second is the TH09 trial 0.01a; its name is inferred from those of other versions.
    marks: ["th08_*.ver", th09_0001a.ver]
    ciphers:
      - {key: 0x1B, step: 0x37, block: 0x40, limit: 0x2000}  # disputed: a decompilation has 0x2800
      - {key: 0x51, step: 0xE9, block: 0x40, limit: 0x3000}
      - {key: 0xC1, step: 0x51, block: 0x1400, limit: 0x2000}
      - {key: 0x03, step: 0x19, block: 0x1400, limit: 0x7800}
      - {key: 0xAB, step: 0xCD, block: 0x200, limit: 0x1000}
      - {key: 0x12, step: 0x34, block: 0x400, limit: 0x2800}
      - {key: 0x35, step: 0x97, block: 0x80, limit: 0x2800}
      - {key: 0x99, step: 0x37, block: 0x400, limit: 0x1000}
  th09:
    marks: "th09_*.ver"
    ciphers:
      - {key: 0x1B, step: 0x37, block: 0x40, limit: 0x2800}
      - {key: 0x51, step: 0xE9, block: 0x40, limit: 0x3000}
      - {key: 0xC1, step: 0x51, block: 0x400, limit: 0x400}
      - {key: 0x03, step: 0x19, block: 0x400, limit: 0x400}
      - {key: 0xAB, step: 0xCD, block: 0x200, limit: 0x1000}
      - {key: 0x12, step: 0x34, block: 0x400, limit: 0x400}
      - {key: 0x35, step: 0x97, block: 0x80, limit: 0x2800}
      - {key: 0x99, step: 0x37, block: 0x400, limit: 0x1000}

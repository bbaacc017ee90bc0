"""Generates Clock Tower scripts from the format's description. Shares nothing with the product."""

import random
import struct

# Opcode from 0xFF00, and operands: value, destination, word, label, file, text, array, marks.
LAYOUTS = dict(
    (int(item[:2], 16), item[3:])
    for item in """0A:dv 0B:dv 0C:dv 0D:dv 0E:d 0F:d 10:dv 20: 21:L 22:L 23:Lvv 28: 2B: 30:5 32:8 33:vvt 34:m 36: 37:2
    38:vvs 39:vs 3A:vs 3B:vs 3C:1 3D:8 3E:8 3F: 40: 41: 42: 43: 46:6 47:7 48:5 49:5 4A: 4B:2 4D:7 4E:1 4F:3 50:6 51:1
    52:6 53:vss 54:6 55:8 56:1 57: 58:1 59:1 5A:3 5B:4 5C:4 5D:5 5E: 5F: 60: 61:3 62:3 63:5 64: 65:vvs 66:1 67:vs 68:
    69:s 6A: 6B: 6C:wwd 6D:1 6E: 6F:aa 70: 71:vvvs 72:vvvs 73: 74:6 75:4 76:2 77:4 78: 7A:va 7B:vs 7C:vs 7D:7 7E:1 7F:1
    80:2 81:9 82:8 83:1 84: 85:2 86:6 87:vvvvvs 88: 89:5 8A:2""".split()
)
RET, IF, WHILE, ENDIF, ENDWHILE, ELSE, END = 0xFF00, 0xFF29, 0xFF2A, 0xFF2D, 0xFF2E, 0xFF2F, 0xFF28
HEADER = b"ADC Object File\0" + b"\xff" * 240
COMMON = [0x10, 0x2B, 0x36, 0x40, 0x4B, 0x66, 0x22, 0x21, 0x58, 0x6E]


def words(*values):
    return struct.pack(f"<{len(values)}H", *values)


def file_name(name):
    return name.encode() + bytes(2 + len(name) % 2)


def cells(text):
    return b"".join(character.encode("cp932").ljust(2, b"\0") for character in text)


def message(text):
    return [words(0xFF33, 0xF000, 0xF000), text, words(END)]


class Generator:
    """Makes a list of pieces: bytes, message texts, and RET for each label."""

    def __init__(self, seed, labels):
        self.rng, self.labels, self.pieces, self.count, self.messages = random.Random(seed), labels, [], 0, 0

    def operand(self, kind):
        rng = self.rng
        if kind.isdigit():
            return b"".join(self.operand("v") for _ in range(int(kind)))
        if kind == "v":
            return words(rng.choice([rng.randrange(700), 0xFFFF, 0xFFA0, 0xC019, 0xD000 + rng.randrange(512), 0xE003, 0xF000]))
        if kind == "d":
            return words(rng.choice([rng.randrange(512), 0xC019, 0xE001, 0xF002, 0xD025]))
        if kind == "w":
            return words(rng.randrange(512))
        if kind == "L":
            return words(0xF00B if rng.random() < 0.02 else rng.randrange(self.labels - 20))
        if kind == "s":
            return file_name(rng.choice(["NULL", "FACE\\ANN.BMP", "FACE\\LOTTE.BMP", "A\\B.WAV", "BG\\HALL1.BMP"]))
        count = rng.randrange(4)
        if kind == "a":
            return words(count) + self.operand(str(count))
        return b"".join(self.operand("4") + self.operand("w") for _ in range(count)) + words(END)

    def add(self, data):
        self.pieces.append(data)
        self.count += 1

    def add_message(self):
        self.messages += 1
        text = f"ソ表{self.messages}\n" + "".join(self.rng.choices("あいう…～ab", k=self.rng.randrange(1, 6)))
        self.pieces += message(text)
        if self.messages % 100 == 0:
            self.pieces[-1] = words(0xFF36, 0xFF4B, 0x32, 0, 0xFF2B, 0xFF40, END)
        self.count += 1

    def add_instruction(self, code):
        if code == 0x33:
            return self.add_message()
        self.add(words(0xFF00 + code) + b"".join(map(self.operand, LAYOUTS[code])))

    def add_block(self, depths):
        opener = self.rng.choice([IF, IF, IF, WHILE])
        depths = {**depths, opener: depths.get(opener, 0) + 1}
        tests = [words(0xFF11 + self.rng.randrange(6)) + self.operand("d") + self.operand("v") for _ in range(self.rng.choice([1, 1, 1, 3]))]
        self.add(words(opener, depths[opener], self.rng.choice([1, 2])) + b"".join(tests) + words(0xFF1F))
        self.add_run(2, depths)
        if opener == IF and self.rng.random() < 0.2:
            self.add(words(ELSE, depths[IF]))
            self.add_run(1, depths)
        self.add(words(ENDIF if opener == IF else ENDWHILE, depths[opener]))

    def add_run(self, length, depths):
        for _ in range(length):
            roll = self.rng.random()
            if roll < 0.05:
                self.add_block(depths)
            elif roll < 0.08:
                self.add_message()
            else:
                self.add_instruction(self.rng.choice(COMMON if roll < 0.7 else [*LAYOUTS]))


def generate(seed=1, labels=1200):
    generator = Generator(seed, labels)
    for label in range(labels):
        generator.add(RET)
        if label == 3:
            for code in LAYOUTS:
                generator.add_instruction(code)
            generator.add(words(0xFF23, 0xFF1F, 1, 2))
        generator.add_run(0 if label % 10 == 9 else 14, {})
    generator.add(words(0xFF20, RET, 0xFF20))
    return generator


def link(pieces, translate=lambda text: text):
    """The bytes of CT.ADO and CT.ADT."""
    ado, adt = bytearray(HEADER), b""
    for piece in pieces:
        if piece == RET:
            adt += words(len(ado) % 0x8000, len(ado) // 0x8000)
        ado += words(RET) if piece == RET else cells(translate(piece)) if isinstance(piece, str) else piece
    return bytes(ado), adt

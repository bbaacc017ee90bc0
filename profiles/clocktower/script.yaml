# What the Windows and PlayStation versions share.
files:
  CT.ADO:
    starts: "41 44 43 20 4F 62 6A 65 63 74 20 46 69 6C 65 00"
    kind: script
    bytecode: adc
    encoding: cp932
  CT.ADT: {}
  "*.MAP": {optional: true, kind: backdrop, tile: 16, paired_by: MAPLOAD}
bytecodes:
  adc:
    header: 0x100
    head: {opcode: u16}
    table: {file: CT.ADT, format: {mapping: block}, lands: 2, follows: RET, prefix: scene}
    speaker: {opcode: BGLOAD, starts: 'FACE\'}
    scans_blocks: true
    types:
      w: {}
      v:
        signed: true
        variables: {C: 0xC000..0xC1FF, D: 0xD000..0xD1FF, E: 0xE000..0xE1FF, F: 0xF000..0xF1FF}
      d:
        written: true
        variables: {C: 0xC000..0xC07F, D: 0x0000..0x01FF, E: 0xE000..0xE03F, F: 0xF000..0xF03F}
      label: {is: entry, undefined: 0xF000..0xFFFF}
      file: {is: string, end: "0000", align: 2, max: 78}
      text:
        is: string
        cells: true
        until: 0xFF28
        stops: 0xFF00..0xFFFF
        translate: true
        max: 127
        # Any byte from 0x80 up is drawn together with the next; Windows has no user-defined glyphs.
        forbid: [0x00..0x09, 0x0B..0x1F, 0x7F..0xFF, 0xF040..0xF9FC]
        width: 20
        lines: 2
      list: {is: list, count: w, of: v}
      short_list: {is: list, count: w, of: v, max: 30}
      marks: {is: list, of: 4*v w, until: 0xFF28, max: 30}
      test:
        is: condition
        of: d v
        tests: {"==": 0xFF11, "!=": 0xFF12, ">": 0xFF13, "<": 0xFF14, ">=": 0xFF15, "<=": 0xFF16}
        all: 1
        any: 2
        until: 0xFF1F
      if: {is: depth, block: if, role: opens}
      else: {is: depth, block: if, role: continues}
      endif: {is: depth, block: if, role: closes}
      while: {is: depth, block: while, role: opens}
      endwhile: {is: depth, block: while, role: closes}
    opcodes:
      0xFF00: RET
      0xFF0A: DIV d v
      0xFF0B: MUL d v
      0xFF0C: SUB d v
      0xFF0D: ADD d v
      0xFF0E: DEC d
      0xFF0F: INC d
      0xFF10: MOV d v
      0xFF20: ALLEND
      0xFF21: JMP label
      0xFF22: CALL label
      0xFF23: EVDEF label 2*v
      0xFF28: END
      0xFF29: IF if test
      0xFF2A: WHILE while test
      0xFF2B: NOP
      0xFF2D: ENDIF endif
      0xFF2E: ENDWHILE endwhile
      0xFF2F: ELSE else
      0xFF30: MSGINIT 5*v
      0xFF32: MSGATTR 8*v
      0xFF33: MSGOUT 2*v text
      0xFF34: SETMARK marks
      0xFF36: MSGWAIT
      0xFF37: EVSTART 2*v
      0xFF38: BGFILEDISP 2*v file
      0xFF39: BGLOAD v file
      0xFF3A: PALLOAD v file
      0xFF3B: BGMREQ v file
      0xFF3C: SPRCLR v
      0xFF3D: ABSOBJANIM 8*v
      0xFF3E: OBJANIM 8*v
      0xFF3F: ALLSPRCLR
      0xFF40: MSGCLR
      0xFF41: SCREENCLR
      0xFF42: SCREENON
      0xFF43: SCREENOFF
      0xFF46: BGDISP 6*v
      0xFF47: BGANIM 7*v
      0xFF48: BGSCROLL 5*v
      0xFF49: PALSET 5*v
      0xFF4A: BGWAIT
      0xFF4B: WAIT 2*v
      0xFF4D: BOXFILL 7*v
      0xFF4E: BGCLR v
      0xFF4F: SETBKCOL 3*v
      0xFF50: MSGCOL 6*v
      0xFF51: MSGSPD v
      0xFF52: MAPINIT 6*v
      0xFF53: MAPLOAD v file file
      0xFF54: MAPDISP 6*v
      0xFF55: SPRENT 8*v
      0xFF56: SETPROC v
      0xFF57: SCEINIT
      0xFF58: USERCTL v
      0xFF59: MAPATTR v
      0xFF5A: MAPPOS 3*v
      0xFF5B: SPRPOS 4*v
      0xFF5C: SPRANIM 4*v
      0xFF5D: SPRDIR 5*v
      0xFF5E: GAMEINIT
      0xFF5F: CONTINIT
      0xFF60: SCEEND
      0xFF61: MAPSCROLL 3*v
      0xFF62: SPRLMT 3*v
      0xFF63: SPRWALKX 5*v
      0xFF64: ALLSPRDISP
      0xFF65: MAPWRT 2*v file
      0xFF66: SPRWAIT v
      0xFF67: SEREQ v file
      0xFF68: SNDSTOP
      0xFF69: SESTOP file
      0xFF6A: BGMSTOP
      0xFF6B: DOORNOSET
      0xFF6C: RAND 2*w d
      0xFF6D: BTWAIT v
      0xFF6E: FAWAIT
      0xFF6F: SCLBLOCK 2*short_list
      0xFF70: EVSTOP
      0xFF71: SEREQPV 3*v file
      0xFF72: SEREQSPR 3*v file
      0xFF73: SCERESET
      0xFF74: BGSPRENT 6*v
      0xFF75: BGSPRPOS 4*v
      0xFF76: BGSPRSET 2*v
      0xFF77: SLANTSET 4*v
      0xFF78: SLANTCLR
      0xFF7A: SPCFUNC v list
      0xFF7B: SEPAN v file
      0xFF7C: SEVOL v file
      0xFF7D: BGDISPTRN 7*v
      0xFF7E: DEBUG v
      0xFF7F: TRACE v
      0xFF80: TMWAIT 2*v
      0xFF81: BGSPRANIM 9*v
      0xFF82: ABSSPRENT 8*v
      0xFF83: NEXTCOM v
      0xFF84: WORKCLR
      0xFF85: BGBUFCLR 2*v
      0xFF86: ABSBGSPRENT 6*v
      0xFF87: AVIPLAY 5*v file
      0xFF88: AVISTOP
      0xFF89: SPRMARK 5*v
      0xFF8A: BGMATTR 2*v

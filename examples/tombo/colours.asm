; The six colour PROMs, one after the other. A colour has four bits of red, green and blue.
; Colours 0 to 7 are the scenery by day and 64 to 71 at dusk; sprites start at 16, letters at 32.

        org $000                        ; red
        db 4, 2, 1, 2, 5, 10, 7, 15
        org $010
        db 0, 15, 12, 15, 9, 15, 12, 3, 15, 1, 10, 6, 4, 2, 15
        org $020
        db 0, 15, 15
        org $040
        db 4, 2, 1, 3, 8, 8, 5, 13

        org $100                        ; green
        db 9, 7, 4, 6, 10, 8, 5, 11
        org $110
        db 0, 15, 14, 2, 1, 13, 8, 2, 8, 10, 4, 2, 13, 8, 8
        org $120
        db 0, 15, 13
        org $140
        db 5, 4, 2, 2, 4, 4, 3, 7

        org $200                        ; blue
        db 3, 2, 2, 11, 14, 5, 3, 13
        org $210
        db 0, 15, 15, 2, 1, 1, 0, 1, 1, 3, 14, 9, 14, 10, 11
        org $220
        db 0, 15, 2
        org $240
        db 3, 3, 2, 7, 8, 4, 3, 9

        org $300                        ; letters: clear, ink, shadow, and a spare; 15 is clear
        db 15, 1, 0, 2
        db 15, 2, 0, 1

        org $400                        ; sprites: a set for each habit of hornet
        db 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        db 0, 1, 2, 3, 4, 12, 13, 7, 8, 9, 10, 11, 12, 13, 14, 15
        db 0, 1, 2, 3, 4, 10, 11, 7, 8, 9, 10, 11, 12, 13, 14, 15
        db 0, 1, 2, 3, 4, 8, 4, 7, 8, 9, 10, 11, 12, 13, 14, 15

        org $500                        ; scenery
        db 0, 1, 2, 3, 4, 5, 6, 7

        org $5FF
        db 0

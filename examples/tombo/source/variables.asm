; Work RAM. Each revision says where VARIABLES and OBJECTS are.

tick            equ VARIABLES
screen          equ VARIABLES + 1       ; the outer state
phase           equ VARIABLES + 2       ; the inner state
phase_timer     equ VARIABLES + 3
system_held     equ VARIABLES + 4
system_pressed  equ VARIABLES + 5
stick_held      equ VARIABLES + 6
credits         equ VARIABLES + 7
lives           equ VARIABLES + 8
random_seed     equ VARIABLES + 9       ; word
scroll          equ VARIABLES + 11      ; word
map_row         equ VARIABLES + 13      ; the next row of tiles, counted from the start
time_of_day     equ VARIABLES + 14
hornet_timer    equ VARIABLES + 15
reload_timer    equ VARIABLES + 16
missed_berries  equ VARIABLES + 17      ; counted, but nothing ever looks at the count
queue_head      equ VARIABLES + 18
queue_tail      equ VARIABLES + 19
score           equ VARIABLES + 20      ; three bytes of BCD, high first
top_score       equ VARIABLES + 23

; The ship, the berry and the hornets.
OBJ_STATE       equ 0
OBJ_ALONG       equ 1
OBJ_ACROSS      equ 2
OBJ_SPRITE      equ 3
OBJ_COLOUR      equ 4
OBJ_TIMER       equ 5
OBJ_HABIT       equ 6
OBJ_SIZE        equ 8
STATE_FREE      equ 0
STATE_ALIVE     equ 1
STATE_BURSTING  equ 2
HORNET_COUNT    equ 8

; Shots are laid out differently.
SHOT_ACROSS     equ 0                   ; 0 if the slot is free
SHOT_ALONG      equ 1
SHOT_SIZE       equ 2
SHOT_COUNT      equ 4

ship            equ OBJECTS
berry           equ ship + OBJ_SIZE
hornets         equ berry + OBJ_SIZE
shots           equ hornets + HORNET_COUNT * OBJ_SIZE
OBJECTS_SIZE    equ shots + SHOT_COUNT * SHOT_SIZE - OBJECTS

queue           equ $ED00               ; pairs of command and argument
QUEUE_MASK      equ $3F
sprite_copy     equ $EE00
SPRITE_BYTES    equ 4 * (2 + HORNET_COUNT + SHOT_COUNT)

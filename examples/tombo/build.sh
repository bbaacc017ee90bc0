#!/usr/bin/env bash
# Builds Tombo as a ROM set for the Vulgus board.
#
#     build.sh FOLDER [REVISION]
#
# The program and the PROMs are assembled and cut into chips. The art goes in as anyone's would:
# the set is unpacked with blank graphics, the sheets are replaced, and it is built back.
set -euo pipefail
here=$(dirname "$0")
output=${1:?usage: build.sh FOLDER [REVISION]}
bunkai=${BUNKAI:-bunkai}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/chips"

# cut_chips FILE SIZE NAME...
cut_chips() {
    local file=$1 size=$2 index=0 name
    for name in "${@:3}"; do
        dd if="$file" of="$scratch/chips/$name" bs="$size" skip=$((index++)) count=1 2>/dev/null
    done
}

"$bunkai" asm "$here/revision${2:-1}.asm" -o "$scratch/program.bin"
"$bunkai" asm "$here/colours.asm" -o "$scratch/colours.bin"
cut_chips "$scratch/program.bin" 8192 vulgus.00{2,3,4,5} 1-8n.bin
cut_chips "$scratch/colours.bin" 256 {e8,e9,e10,d1,j2,c9}.bin
cut_chips /dev/zero 8192 1-3d.bin 2-{2,3,4,5,6,7}a.bin 2-{2,3,4,5}n.bin
cut_chips /dev/zero 256 82s126.9k 82s129.8n
# The sound CPU only halts.
{ printf '\363\166\030\375' && head -c 8188 /dev/zero; } >"$scratch/chips/1-11c.bin"

# The hashes are not those of Vulgus, which is worth no warning here.
"$bunkai" unpack "$scratch/chips" -o "$scratch/project" --profile vulgus 2>"$scratch/log" ||
    { cat "$scratch/log" >&2 && false; }
cp "$here"/art/*.png "$scratch/project/files/"
"$bunkai" build "$scratch/project" -o "$scratch/set" 2>"$scratch/log" ||
    { cat "$scratch/log" >&2 && false; }
mkdir -p "$output"
cp "$scratch"/set/* "$output/"

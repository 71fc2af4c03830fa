#!/bin/sh
# Prints the C source of scenes_bundle and scenes_scripts, which hold the files given.
set -eu

# table NAME ENDING CUT FILE...: lists the files that have that ending, with CUT cut off each name.
table() {
    echo "const scenes_bundled ${1}[] = {"
    ending=$2 cut=$3 index=0
    shift 3
    for file in "$@"; do
        index=$((index + 1))
        [ "${file##*.}" != "$ending" ] ||
            echo "    {\"$(basename "$file" "$cut")\", file_$index, sizeof file_$index},"
    done
    echo '    {0}};'
}

echo '#include "server/load/scenes.h"'
index=0
for file in "$@"; do
    index=$((index + 1))
    echo "static const unsigned char file_${index}[] = {"
    od -A n -v -t u1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
done
table scenes_bundle json .json "$@"
table scenes_scripts js '' "$@"

#!/bin/sh
# Prints the C source of scenes_bundle, which holds the JSON files given.
set -eu

echo '#include "server/load/scenes.h"'
index=0
for file in "$@"; do
    index=$((index + 1))
    echo "static const unsigned char json_${index}[] = {"
    od -A n -v -t u1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
done

echo 'const scenes_bundled scenes_bundle[] = {'
index=0
for file in "$@"; do
    index=$((index + 1))
    echo "    {\"$(basename "$file" .json)\", json_$index, sizeof json_$index},"
done
echo '    {0}};'

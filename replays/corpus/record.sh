#!/bin/sh
# Has release 1's own build record each run of runs.txt that has no file, and then pin them all.
#
# A run is never recorded again: that every later build replays it is the whole point. A change to
# what a step computes needs new rules instead.
set -eu
cd "$(dirname "$0")"
make -s -C ../.. release-1
camber=../../build/release-1/build/camber
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

grep -v -e '^#' -e '^$' runs.txt | while read -r name from words; do
    [ ! -e "$name.db" ] || continue
    # shellcheck disable=SC2086 # the words are meant to split
    "$camber" run $words --db "$scratch/$name.db" >/dev/null
    "$camber" replay export "$scratch/$name.db" --from "$from" -o "$name.db"
done
/usr/bin/python3 ../../tests/differential/corpus.py pin

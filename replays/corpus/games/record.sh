#!/bin/sh
# Records the bundled games with this build. Run it after a change to what a step computes under
# the open rules. Once those are released, these files stay as they are.
set -eu
cd "$(dirname "$0")"
make -s -C ../../.. build/camber
camber=../../../build/camber
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

record() {
    name=$1
    shift
    "$camber" run "$name" --db "$scratch/$name.db" "$@" >/dev/null
    rm -f "$name.db"
    "$camber" replay export "$scratch/$name.db" -o "$name.db"
}

record karts --seed 1 --bots 6 --bot-class Light --bot-class Medium --bot-class Heavy --laps 2
record combat --seed 2 --bots 3

#!/bin/sh
# Builds outside programs in the working folder with pkg-config, and runs them: step.c, which must
# agree with camber run, and the installed manuals' examples, with the server at $CAMBER_LISTEN.
# shellcheck disable=SC2046,SC2086 # the flags are separate words
set -eu
step=$(dirname "$0")/step.c
strict='-Wall -Wextra -Wpedantic -Werror'

cc -std=c11 $strict "$step" $(pkg-config --cflags --libs camber) -o shared
cc -std=c11 $strict "$step" $(pkg-config --cflags --libs --static camber) -static -o static
c++ -std=c++11 $strict -include camber_client.h -x c++ "$step" \
    $(pkg-config --cflags --libs camber camber-client) -o plus

echo '{"Car": {"tags": ["player"], "components": {"CarDrive": {"grip": 0.7}}}}' >pad.json
command='"command": "set", "entityId": "Car", "component": "CarDrive", "props": {"maxSpeed": 9.5}'
printf '{"tick": 1, %s}\n' '"throttle": 1, "steer": -0.25' "$command" >script.jsonl
for scene in highway pad.json; do
    camber run $scene --script script.jsonl --ticks 600 --json >expected
    for program in shared static plus; do
        ./$program $scene "{$command}" >found
        grep "\"$(tail -n 1 found)\"" expected
    done
done

# Prints the first C program of an installed manual.
example() {
    fence='```'
    sed -n "/^${fence}c\$/,\${/^$fence\$/q;/^$fence/!p}" \
        "$(pkg-config --variable=prefix camber)/share/doc/camber/$1"
}

example operations.md >game.c
cc $strict game.c $(pkg-config --cflags --libs camber) -o game
./game | grep drove

example client.md >drive.c
cc $strict drive.c $(pkg-config --cflags --libs camber-client) -o drive
cc $strict drive.c $(pkg-config --cflags camber-client) -o drive-static \
    -Wl,-Bstatic $(pkg-config --libs camber camber-client) \
    -Wl,-Bdynamic,--as-needed $(pkg-config --libs --static camber camber-client)
timeout 60 ./drive-static "$CAMBER_LISTEN" >static.out &
timeout 60 ./drive "$CAMBER_LISTEN" >shared.out
wait $!
grep reached static.out shared.out

#!/bin/sh
# Prints a folder that holds ruff, mypy and a Python with what tools/python needs, installing them
# in the user's cache if need be. Their versions are pinned, so that a new rule never fails an old
# commit.
set -eu
set -- ruff==0.16.9 mypy==2.3.0 gymnasium==1.2.3 numpy==2.2.6 pytest==8.4.2
home=${XDG_CACHE_HOME:-$HOME/.cache}/camber/python-$(echo "$*" | cksum | cut -d ' ' -f 1)

# Two checkouts may ask at once.
mkdir -p "$(dirname "$home")"
exec 9>"$home.lock"
flock 9

if [ ! -e "$home/complete" ]; then
    rm -rf "$home"
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge \
            python=3.11 msgpack-python "$@"
    else
        "$(dirname "$0")/setup.sh" python3-venv
        /usr/bin/python3 -m venv "$home"
        "$home/bin/pip" install --quiet msgpack "$@"
    fi >&2
    touch "$home/complete"
fi
echo "$home/bin"

#!/bin/sh
# Prints a folder that holds `dotnet`: the one on PATH, or else conda-forge's, which it installs in
# the user's cache.
set -eu
if found=$(command -v dotnet); then
    dirname "$found"
    exit
fi

sdk=8.0.408
home=${XDG_CACHE_HOME:-$HOME/.cache}/camber/dotnet-$sdk

# Two checkouts may ask at once.
mkdir -p "$(dirname "$home")"
exec 9>"$home.lock"
flock 9

if [ ! -e "$home/complete" ]; then
    command -v micromamba >/dev/null || {
        echo "Install the .NET 8 SDK, or micromamba to have it installed." >&2
        exit 1
    }
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge \
        "dotnet-sdk=$sdk" >&2
    touch "$home/complete"
fi
echo "$home/lib/dotnet"

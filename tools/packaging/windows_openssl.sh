#!/bin/sh
# Prints a folder that holds OpenSSL for 64-bit Windows, as include/, bin/ and LICENSE.txt. That is
# $WINDOWS_OPENSSL, or else conda-forge's build, which is fetched into the user's cache.
set -eu
version=3.5.7
home=${XDG_CACHE_HOME:-$HOME/.cache}/camber/windows-openssl-$version

if [ -z "${WINDOWS_OPENSSL:-}" ] && [ ! -e "$home/Library/LICENSE.txt" ]; then
    command -v micromamba >/dev/null || {
        echo "Install micromamba, or set WINDOWS_OPENSSL to a folder with OpenSSL 3" \
            "for Windows: include/, bin/libssl-3-x64.dll, bin/libcrypto-3-x64.dll, LICENSE.txt" >&2
        exit 1
    }
    rm -rf "$home"
    CONDA_PKGS_DIRS=$home.packages micromamba create --quiet --yes --prefix "$home" \
        --platform win-64 --no-deps --override-channels --channel conda-forge "openssl=$version" >&2
    find "$home.packages" -path '*/info/licenses/LICENSE.txt' -exec cp {} "$home/Library" \;
    rm -rf "$home.packages"
fi
echo "${WINDOWS_OPENSSL:-$home/Library}"

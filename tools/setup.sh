#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing, and says which.
#
#   tools/setup.sh               what building and testing need
#   tools/setup.sh --build       what building the server needs
#   tools/setup.sh PACKAGE...    just these; "a|b" is the first of the two that the system offers
set -euf

build='gcc libc6-dev make pkgconf|pkg-config libuv1-dev libmsgpack-c-dev|libmsgpack-dev
    libsqlite3-dev libjansson-dev libexpat1-dev libxxhash-dev libzstd-dev libwslay-dev
    libllhttp-dev|node-llhttp libssl-dev'
testing='check openssl python3-pytest python3-pytest-xdist python3-msgpack python3-jsonschema
    python3-cryptography sqlite3'
# shellcheck disable=SC2086 # each package is a word
case $* in
'') set -- $build $testing ;;
--build) set -- $build ;;
esac

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. Camber needs what Debian calls:" >&2
    printf '  %s\n' "$@" | sed 's/|/ or /g' >&2
    exit 0
fi

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

is_offered() {
    LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

# first TEST "a|b" prints the first of the packages that passes TEST.
first() {
    for package in $(echo "$2" | tr '|' ' '); do
        if "$1" "$package"; then
            echo "$package"
            return 0
        fi
    done
    return 1
}

missing=
for wanted in "$@"; do
    first is_installed "$wanted" >/dev/null || missing="$missing $wanted"
done
[ -n "$missing" ] || exit 0
echo "Missing packages:$missing" >&2

sudo=
if [ "$(id -u)" -ne 0 ]; then
    sudo=$(command -v sudo) || {
        echo "There is no sudo here. Run this as root: $0$missing" | sed "s/[^ ]*|[^ ]*/'&'/g" >&2
        exit 1
    }
fi

apt_get() {
    ${sudo:+"$sudo"} env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 "$@" </dev/null
}

# One broken source should not stop packages that the others have.
apt_get update || echo "Going on with the package lists as they are." >&2

set --
for wanted in $missing; do
    package=$(first is_offered "$wanted") || {
        echo "No package source here offers $wanted." >&2
        exit 1
    }
    set -- "$@" "$package"
done
echo "Installing $*" >&2
apt_get install -y --no-install-recommends "$@"

#!/bin/sh
# Installs Mono, and prints a folder for MONO_PATH with which it runs a netstandard2.1 program.
set -eu
cd "$(dirname "$0")/../../.."
tools/setup.sh mono-runtime libmono-system4.0-cil libmono-system-core4.0-cil >&2

# The one file is unpacked from mono-devel, since installing that brings 140 more packages.
home=$PWD/build/csharp/mono
if [ ! -e "$home/netstandard.dll" ]; then
    mkdir -p "$home"
    cd "$home"
    apt-cache show mono-devel >/dev/null 2>&1 || apt-get -qq update >&2
    apt-get -qq download mono-devel >&2
    dpkg-deb --fsys-tarfile mono-devel*.deb | tar -xO ./usr/lib/mono/4.5/Facades/netstandard.dll >part
    mv part netstandard.dll
    rm mono-devel*.deb
fi
echo "$home"

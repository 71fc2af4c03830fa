#!/bin/sh
# Tries the last commit on a bare Debian: the Dockerfile, the README's commands, make install and
# the package. It needs root and the network, takes many minutes, and listens only on loopback.
#
#   tests/install/bare.sh bookworm|trixie
set -eu
suite=${1:?usage: $0 bookworm|trixie}
cd "$(dirname "$0")/../.."
tools/setup.sh mmdebstrap buildah debian-archive-keyring git
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker

buildah() {
    command buildah --root "$work/images" --runroot "$work/state" --storage-driver vfs "$@"
}

# within CONTAINER COMMANDS
within() {
    printf '\n==== %s\n' "$2"
    buildah run --volume "$work/shared:/mnt" "$1" bash -euo pipefail -c "$2"
}

mkdir "$work/shared"
git clone --quiet . "$work/shared/camber"
tests=/mnt/camber/tests/install

# Behind a proxy that has its own certificate, the root must trust what this machine does.
mmdebstrap --quiet --variant=minbase --dpkgopt=force-unsafe-io "$suite" "$work/base.tar"
base=$(buildah from scratch)
buildah add --quiet "$base" "$work/base.tar" /
for certificate in /usr/local/share/ca-certificates/*.crt; do
    [ ! -e "$certificate" ] || buildah copy --quiet "$base" "$certificate" "$certificate"
done
buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$base"
buildah commit --quiet --rm "$base" base

buildah bud --pull-never --build-arg BASE=localhost/base --tag camber "$work/shared/camber"
image=$(buildah from --pull-never camber)
within "$image" "[ \$(id -u) != 0 ] && $tests/job.sh camber-healthcheck"
buildah rm "$image"

# A clone, with only git and make.
clone=$(buildah from --pull-never base)
within "$clone" 'apt-get -qq update && apt-get -qq install --no-install-recommends git make'
within "$clone" 'git clone --quiet file:///mnt/camber /src'
# shellcheck disable=SC2016 # for the shell inside
within "$clone" 'cd /src && set -m && { CAMBER_LISTEN=127.0.0.1:0 make run >/tmp/out & } &&
    until grep "^listening on" /tmp/out; do kill -0 $! && sleep 2 || exit; done &&
    build/camber bot --connect "$(sed -n "s/^listening on //p" /tmp/out)" --seconds 1 &&
    test -e build/viewer/viewer.js && kill -INT -- -$! && { wait $! || true; }'
within "$clone" 'cd /src && make test'
within "$clone" 'cd /src && make install && make deb && cp build/*.deb /mnt && rm -r /src'
within "$clone" "apt-get -qq install g++ && cd \$(mktemp -d) && $tests/job.sh $tests/programs.sh"
buildah rm "$clone"

package=$(buildah from --pull-never base)
within "$package" 'apt-get -qq update && apt-get -qq install --no-install-recommends /mnt/*.deb'
within "$package" "cd \$(mktemp -d) && $tests/job.sh"
# shellcheck disable=SC2016 # for the shell inside
within "$package" '/mnt/camber/tools/setup.sh g++ pkgconf \
    $(dpkg-deb --field /mnt/*.deb Suggests | tr -d " " | tr , " ")'
within "$package" "cd \$(mktemp -d) && $tests/job.sh $tests/programs.sh"
within "$package" 'apt-get -qq purge camber && ! ls -d /usr/*/camber* /etc/default/camber'
echo "All is well on $suite."

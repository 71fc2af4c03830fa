#!/bin/sh
# Tries pip on a bare Debian: first the wheel that is built here, with only Python, and then the last
# commit by its git URL, with a compiler too. It needs root and the network, takes some minutes, and
# listens only on loopback.
#
#   tests/install/bare_wheel.sh bookworm|trixie
set -eu
if [ "${1-}" = --inside ]; then
    drive='import camber, gymnasium
points = [[0, 0], [400, 0], [400, 300], [-400, 300], [-400, 0]]
with gymnasium.make("Camber/Circuit-v0", scene=points) as env:
    env.reset(seed=1)
    assert sum(env.step([1, 0, 0])[1] for _ in range(30)) > 0'
    install() {
        python3 -m venv --clear --system-site-packages /env
        /env/bin/pip install --quiet --no-index --no-deps "$1"
        cd "$(mktemp -d)"
        PYTHONPATH=/mnt/needs /env/bin/python -c "$drive"
    }
    install /mnt/*.whl
    PATH=/env/bin:$PATH /mnt/camber/tests/install/job.sh
    apt-get -qq update && apt-get -qq install --no-install-recommends git gcc libc6-dev make
    install 'git+file:///mnt/camber#subdirectory=tools/python'
    /env/bin/camber run circuit --bots 2 --ticks 60
    exit
fi

suite=${1:?usage: $0 bookworm|trixie}
cd "$(dirname "$0")/../.."
tools/setup.sh mmdebstrap debian-archive-keyring git
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
git clone --quiet . "$work/camber"
cp "$(make -s wheel | tail -n 1)" "$work"

# Debian has no Gymnasium. It and what it needs are pure Python, so the linters' copies will do.
mkdir "$work/needs"
cd "$(tools/python_env.sh)"/../lib/python3.??/site-packages
cp -r gymnasium cloudpickle farama_notifications typing_extensions.py "$work/needs"

inside="/usr/bin/env -i PATH=/usr/sbin:/usr/bin /mnt/camber/tests/install/bare_wheel.sh --inside"
mmdebstrap --variant=minbase --dpkgopt=force-unsafe-io \
    --include=python3-venv,python3-numpy,python3-msgpack \
    --customize-hook="sync-in $work /mnt" --customize-hook="chroot \"\$1\" $inside" \
    "$suite" /dev/null
echo "All is well on $suite."

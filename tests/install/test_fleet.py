"""What tools/packaging/agones promises about rollouts and recordings."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

from harness import CAMBER, ROOT, TIMEOUT, Client, camber_json

FLEET, ALLOCATION = (
    yaml.safe_load((ROOT / f"tools/packaging/agones/{name}.yaml").read_text())["spec"]
    for name in ("fleet", "allocation")
)
SERVER = FLEET["template"]["spec"]
POD = SERVER["template"]["spec"]
(CONTAINER,) = POD["containers"]


def test_a_rollout_takes_old_servers_out_of_allocation():
    overflowed = FLEET["allocationOverflow"]["labels"]["version"]
    assert overflowed == "retired" != FLEET["template"]["metadata"]["labels"]["version"]
    wanted = {"key": "version", "operator": "NotIn", "values": [overflowed]}
    assert [each["matchExpressions"] for each in ALLOCATION["selectors"]] == [[wanted]] * 2


def test_a_pod_may_be_evicted_and_ends_before_its_node_does():
    assert SERVER["eviction"] == {"safe": "Always"}
    assert POD["terminationGracePeriodSeconds"] < 600


def test_the_live_database_is_on_the_node():
    mounts = {each["mountPath"]: each["name"] for each in CONTAINER["volumeMounts"]}
    volumes = {each["name"]: each for each in POD["volumes"]}
    (archive,) = (each["value"] for each in CONTAINER["env"] if each["name"] == "ARCHIVE")
    assert "WORKDIR /var/lib/camber\n" in (ROOT / "Dockerfile").read_text()
    assert "emptyDir" in volumes[mounts["/var/lib/camber"]]
    assert "persistentVolumeClaim" in volumes[mounts[archive]]


@pytest.mark.parametrize("crashes", [False, True])
def test_the_containers_command_archives_what_was_recorded(tmp_path, crashes):
    (archive := tmp_path / "archive").mkdir()
    environment = {
        "PATH": f"{Path(CAMBER).parent}:{os.environ['PATH']}",
        "CAMBER_LISTEN": "127.0.0.1:0",
        "ARCHIVE": str(archive),
        "POD_NAME": "pod",
    }
    options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(CONTAINER["command"], **options) as shell:
        try:
            client = Client(int(shell.stdout.readline().rsplit(":", 1)[1]))
            run = client.join()["run"]
            client.until("snapshot", lambda each: each["tick"] > 150)
            client.close()
            if crashes:
                server = Path(f"/proc/{shell.pid}/task/{shell.pid}/children").read_text()
                os.kill(int(server), signal.SIGKILL)
        finally:
            if not crashes:
                shell.terminate()
        assert shell.wait(TIMEOUT) == 0
    (folder,) = archive.iterdir()
    assert folder.name.startswith("pod.")
    (kept,) = camber_json("replay", "list", folder / "camber.db")
    assert kept["run"] == run and kept["ticks"] > 0

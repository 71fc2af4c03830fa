#!/usr/bin/python3
"""Measures late inputs and corrections through a proxy that adds delay, jitter and loss.

It starts its own server on loopback, and prints the table of docs/client.md.
"""

import argparse
import asyncio
import json
import tempfile
from pathlib import Path
from typing import Any

from delay_proxy import HOST, delay_proxy

PATCH_SPACING_M = 90
PATCHES = 40


def write_lonely_road(path: Path) -> Path:
    """A road with nobody else on it, and patches that no car can steer around."""
    scene: dict[str, Any] = {
        "Car": {"tags": ["player"], "components": {"CarDrive": {}}},
        "Road": {"components": {"RoadTreadmill": {"player": "Car", "curveAmplitude": 2}}},
    }
    for index in range(PATCHES):
        patch = {"surface": ("oil", "ice", "gravel")[index % 3], "halfWidth": 50}
        mesh = {"position": [0, 0, PATCH_SPACING_M * (index + 1)]}
        scene[f"Patch{index}"] = {"components": {"MeshPrimitive": mesh, "SurfacePatch": patch}}
    path.write_text(json.dumps(scene))
    return path


async def drive(arguments: argparse.Namespace, port: int, scene: object, cars: int) -> Any:
    bot = await asyncio.create_subprocess_exec(
        *(arguments.camber, "bot", "--connect", f"{HOST}:{port}", "--stream", "mirror", "--json"),
        *("--create", str(scene), "--count", str(cars), "--seats", str(cars)),
        *("--seconds", str(arguments.seconds)),
        stdout=asyncio.subprocess.PIPE,
    )
    report, _ = await bot.communicate()
    if bot.returncode != 0:
        raise SystemExit(f"camber bot ended with status {bot.returncode}")
    return json.loads(report)


def describe(corrections: Any) -> str:
    if not corrections["count"]:
        return "none"
    mean, worst = corrections["meanMetres"] * 100, corrections["worstMetres"] * 100
    return f"{corrections['count']}: mean {mean:.1f} cm, worst {worst:.0f} cm"


def show(name: str, report: Any) -> None:
    settled = report["settled"]
    print(
        f"| {name} | {report['roundTripSeconds'] * 1000:.0f} ms"
        f" | {settled['lateInputs']} of {settled['inputs']}"
        f" | {report['snapshotGapP99Seconds'] * 1000:.0f} ms"
        f" | {describe(report['ownCorrections'])} | {describe(report['rivalCorrections'])} |",
        flush=True,
    )


async def measure(arguments: argparse.Namespace, folder: Path) -> None:
    server = await asyncio.create_subprocess_exec(
        *(arguments.camber, "serve", "--listen", f"{HOST}:0", "--db", folder / "camber.db"),
        *("--udp-advertise", ":0"),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        assert server.stdout
        port = int((await server.stdout.readline()).rsplit(b":", 1)[1])
        road = write_lonely_road(folder / "road.json")
        print(
            "| Drivers | Round trip | Late after 2 s | Gap | Own car corrected | Rivals corrected |"
        )
        print("| --- | --- | --- | --- | --- | --- |")
        show("Eight racing, no proxy", await drive(arguments, port, "circuit", 8))
        async with delay_proxy(port, arguments.round_trip / 1000, arguments.jitter / 1000) as slow:
            show("One, crossing patches", await drive(arguments, slow, road, 1))
            show("Eight racing", await drive(arguments, slow, "circuit", 8))
            show("Eight in traffic", await drive(arguments, slow, "highway", 8))
        for percent in 5, 20:
            async with delay_proxy(port, 0.1, 0.01, percent / 100) as lossy:
                show(f"Eight racing, {percent}% lost", await drive(arguments, lossy, "circuit", 8))
    finally:
        server.terminate()
        await server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--camber", default=Path(__file__).resolve().parents[2] / "build/camber")
    parser.add_argument("--round-trip", type=float, default=150, metavar="MS")
    parser.add_argument("--jitter", type=float, default=30, metavar="MS", help="each way, ±")
    parser.add_argument("--seconds", type=float, default=30, help="for each row")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(parser.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()

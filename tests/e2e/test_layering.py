"""The layering check can fail: tools/lint/layering.py on a small tree with each fault."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT

SOUND = {
    "core/a.c": "#include <stdlib.h>\nvoid *a(void) { return malloc(1); }\n",
    "core/a.h": "",
    "proto/b.h": '#include "core/a.h"\n',
}


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({}, ""),
        ({"core/c.h": '#include "../proto/b.h"'}, "core/ may not include proto/b.h"),
        ({"proto/b.c": '#include "c.h"', "proto/c.h": '#include "proto/b.h"'}, "circle"),
        ({"core/a.c": "#include <math.h>\ndouble a(double x) { return sin(x); }"}, "call sin"),
        ({"core/a.c": "int a(void) { static int calls; return calls++; }"}, "mutable global"),
        ({"server/room/r.c": "void r(void) { connection_close(0); }"}, "names the transport"),
        ({"core/a.h": "struct s {", "proto/c.c": "typedef struct s {"}, "also defined in core/a.h"),
    ],
)
def test_each_fault_is_found(files, fault):
    for name, text in (SOUND | files).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    subprocess.run(["gcc", "-c", "core/a.c"], check=True)
    check = [sys.executable, ROOT / "tools/lint/layering.py", "a.o"]
    done = subprocess.run(check, capture_output=True, text=True, check=False)
    assert done.returncode == bool(fault) and fault in done.stderr

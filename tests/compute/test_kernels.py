"""The machine code that kernels keep on disk, in real processes."""

import os
import re
import subprocess
import sys

import pytest

from tests.test_faults import FULL_DISK, damage

IMPORTS = "from core.compute.kernels import inlined, kernel\n"


@pytest.fixture
def twice(tmp_path):
    """Runs a kernel that doubles what its helper, in another file, gives."""
    package = tmp_path / "own"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "outer.py").write_text(f"{IMPORTS}from own.inner import value\n@kernel\ndef twice(): return 2 * value()")

    def run(value, prelude=""):
        (package / "inner.py").write_text(f"{IMPORTS}@inlined\ndef value(): return {value}")
        script = f"import sys\n{prelude}\nfrom own.outer import twice\nprint(twice())"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        command = sys.executable, "-Bc", script
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_damaged_code_names_the_folder_to_delete_and_a_changed_helper_is_compiled_again(twice, tmp_path):
    assert twice(1).stdout == "2\n"
    [code] = tmp_path.glob("kernels/*/*/*.nbc")
    damage(code, "cut")
    named = re.search("TasteWheelError: .* Delete (.*), and try again", twice(1).stderr)[1]
    assert named == str(code.parents[1])
    assert twice(20).stdout == "40\n"


def test_kernels_compile_on_a_full_disk(twice, tmp_path):
    assert twice(1, FULL_DISK).stdout == "2\n"
    assert not list(tmp_path.glob("kernels/*/*/*.nbc"))

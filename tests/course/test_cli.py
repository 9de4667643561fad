import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import gamenet
from gamenet.course._cli import main


def run(*arguments, cwd=None):
    command = [sys.executable, "-m", "gamenet", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_version_is_the_packages():
    assert run("--version").stdout == f"gamenet {gamenet.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("", "required: COMMAND"),
        ("play", "invalid choice"),
        ("copy", "required: DIR"),
        ("copy one two", "unrecognised arguments: two"),
        ("copy file", "file is a file; give a folder"),
        ("copy file/below", "Not a directory"),
        ("lab one two", "Expected one folder, but got 2"),
        ("lab --notebook-dir=one", "Give the folder as `gamenet lab DIR`"),
        ("export out --seed -1", "expected a whole number"),
        ("refresh missing.ipynb", "No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, arguments, reason):
    (tmp_path / "file").write_text("mine")
    result = run(*arguments.split(), cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert result.returncode != 0
    assert line.startswith("gamenet: ") and reason in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_export_is_given_the_folder_and_the_seed(monkeypatch):
    calls = []
    module = SimpleNamespace(export=lambda *arguments: calls.append(arguments))
    monkeypatch.setitem(sys.modules, "gamenet.course._export", module)
    assert main(["export", "out"]) == main(["export", "--seed", "7", "~/out"]) == 0
    assert calls == [(Path("out"), 0), (Path.home() / "out", 7)]

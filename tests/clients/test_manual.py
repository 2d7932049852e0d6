"""The examples and studies of the manual are real."""

import os
import sys
from pathlib import Path

import pytest
from support import CHOMP, EXTENSION, REPOSITORY, code_blocks, python, run

# The example, in which a comment that is a Python value is what its line gives.
RUN_THE_EXAMPLE = """
import ast, sys
names, checked = {}, 0
for line in sys.stdin.read().splitlines():
    code, _, comment = line.partition("  # ")
    try:
        expected = ast.literal_eval(comment)
    except (SyntaxError, ValueError):
        exec(code, names)
    else:
        assert eval(code, names) == expected, line
        checked += 1
print(checked)
"""


def run_the_example(interpreter):
    assert int(run(interpreter, "-c", RUN_THE_EXAMPLE, input=code_blocks("docs/python.md", "python")[0])) >= 5


def in_the_manuals_folder():
    Path("ext").symlink_to(Path(EXTENSION).parent)
    return {**os.environ, "PATH": f"{CHOMP.parent}:{os.environ['PATH']}"}


def test_the_python_example():
    run_the_example(sys.executable)


def test_the_study_in_python():
    (_, study), (shown,) = code_blocks("docs/python.md", "python"), code_blocks("docs/python.md", "text")
    assert python(study) == shown
    assert Path("three_rows.png").read_bytes().startswith(b"\x89PNG")


def test_the_study_in_the_shell():
    (study,), (shown, _) = code_blocks("docs/extension.md", "sh"), code_blocks("docs/extension.md", "text")
    printed = run("bash", "-e", "-c", study, env=in_the_manuals_folder())
    assert [line.rstrip() for line in printed.splitlines()][-shown.count("\n") :] == shown.splitlines()


@pytest.mark.optional
def test_the_study_in_r():
    (study,), (_, shown) = code_blocks("docs/extension.md", "r"), code_blocks("docs/extension.md", "text")
    assert run("Rscript", "-", input=study, env=in_the_manuals_folder()) == shown


@pytest.mark.optional
def test_an_install_from_git():
    """It builds the last commit, and not the working tree."""
    run(sys.executable, "-m", "venv", "--without-pip", "fresh")
    environment = {"CARGO_TARGET_DIR": str(REPOSITORY / "target"), **os.environ}
    install = ["install", f"git+{REPOSITORY.as_uri()}", "--config-settings", "build-args=--profile dev"]
    run("python3", "-m", "pip", "--python", "fresh/bin/python", *install, env=environment)
    run_the_example("fresh/bin/python")
    assert run("fresh/bin/chomp", "analyze", "4x5") == run(CHOMP, "analyze", "4x5")

"""Runs the examples of the README and of every page under docs/, each page in an empty folder.

The first line of a fenced block says what to do with it:

    LANGUAGE title="NAME"   write the block to that file
    console                 run each `$ command`, which must exit with 0, or N if it ends with `# exit N`;
                            the lines under it must appear in its output
    python                  run the block as a script
    text output             these lines must appear in the output of the script before

Expected lines appear in order, but others may come between. Spacing is ignored, and `...` matches anything.
Other blocks, such as `sh` for installing, benchmarks and servers, are not run.
"""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(?P<info>[^\n`]*)\n(?P<body>.*?)^\1``` *$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def is_whole(command):
    try:
        shlex.split(command, comments=True)
    except ValueError:  # an open quote, or a backslash at the end
        return False
    return True


def commands(session):
    """Each command of a console block, with the lines under it."""
    before, *entries = re.split(r"^\$ ", session, flags=re.MULTILINE)
    assert not before.strip(), f"A console block starts with `$ `, not with {before!r}"
    for entry in entries:
        command, *lines = entry.splitlines()
        while not is_whole(command):
            command += "\n" + lines.pop(0)
        yield command, lines


def run(command, folder, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "RDFKBC_STORE"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, encoding="utf-8", **pipes)
    assert done.returncode == status, f"`{command}` exited with {done.returncode}:\n{done.stdout}"
    return done.stdout


def expect(lines, output):
    rest = " ".join(output.split())
    for line in lines:
        found = re.search(".*?".join(re.escape(" ".join(part.split())) for part in line.split("...")), rest)
        assert found, f"{line!r} is missing from:\n{output}"
        rest = rest[found.end() :]


def follow(markdown, folder):
    output = ""
    for block in FENCE.finditer(markdown):
        info, body = block["info"].strip(), textwrap.dedent(block["body"])
        if title := re.search(r'title="(.+?)"', info):
            (folder / title[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / title[1]).write_text(body, "utf-8")
        elif info == "console":
            for command, lines in commands(body):
                status = re.search(r"# exit (\d+)$", command)
                expect(lines, run(command, folder, int(status[1]) if status else 0))
        elif info == "python":
            (folder / "_example.py").write_text(body, "utf-8")
            output = run(shlex.join([sys.executable, "_example.py"]), folder)
        elif info == "text output":
            expect(body.splitlines(), output)


def linked_files(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    return {(page.parent / target).resolve() for target in re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose)}


@each_page
def test_examples_do_what_the_page_shows(page, tmp_path):
    follow(page.read_text("utf-8"), tmp_path)


@each_page
def test_links_lead_to_files(page):
    assert [target for target in linked_files(page) if not target.exists()] == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} - linked_files(README) == set()


@pytest.mark.parametrize(
    "markdown",
    [
        "```console\n$ false\n```",
        "```console\n$ true  # exit 1\n```",
        "```console\n$ echo 'one\n  two'\ntwo\none\n```",
        '```text title="a/b.txt"\none\n```\n```console\n$ cat \\\n  a/b.txt\no...t\n```',
        "```python\nraise ValueError\n```",
        "```python\nprint(1)\n```\n```text output\n2\n```",
    ],
)
def test_a_wrong_example_fails(markdown, tmp_path):
    with pytest.raises(AssertionError, match=r"exited with|is missing"):
        follow(markdown, tmp_path)


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^python3 .*pytest$", README.read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")

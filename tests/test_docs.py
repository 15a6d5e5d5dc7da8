"""Runs the examples of the README and of every page under docs/.

Each page starts in an empty folder, and gets another wherever its text says "in an empty folder".
The first line of a fenced block says what to do with it:

    LANGUAGE title="NAME"   write the block to that file
    console                 run each `$ command`, which must exit with 0, or N if it ends with `# exit N`;
                            the lines under it must appear in its output
    python                  run the block as a script
    text output             these lines must appear in the output of the script before

Expected lines appear in order, but others may come between. Spacing is ignored, and `...` matches anything.
Other blocks, such as `sh` for installing, benchmarks and servers, are not run.
"""

import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError
from rdfkbc.cli.main import app

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(?P<info>[^\n`]*)\n(?P<body>.*?)^\1``` *$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RDFKBC_STORE", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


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


def run(command, status):
    """Both streams together. `rdfkbc` runs in this process, which has imported spaCy already."""
    words = shlex.split(command.replace("\\\n", " "), comments=True)
    if words[0] == "rdfkbc" and not {"|", "<", ">", "&&"}.intersection(words):
        done = CliRunner().invoke(app, words[1:])
        if not isinstance(done.exception, KbcError | SystemExit | None):
            raise done.exception
        code = done.exit_code
        output = done.output + (f"Error: {done.exception}" if isinstance(done.exception, KbcError) else "")
    else:
        code, output = subprocess.getstatusoutput(command, encoding="utf-8")
    assert code == status, f"`{command}` exited with {code}:\n{output}"
    return output


def printed_by(script):
    with redirect_stdout(io.StringIO()) as output:
        exec(script, {"__name__": "__main__"})
    return output.getvalue()


def expect(lines, output):
    rest = " ".join(output.split())
    for line in lines:
        found = re.search(".*?".join(re.escape(" ".join(part.split())) for part in line.split("...")), rest)
        assert found, f"{line!r} is missing from:\n{output}"
        rest = rest[found.end() :]


def follow(markdown):
    output, home, end = "", Path.cwd(), 0
    for block in FENCE.finditer(markdown):
        if "in an empty folder" in " ".join(markdown[end : block.start()].split()):
            os.chdir(tempfile.mkdtemp(dir=home))
        end = block.end()
        info, body = block["info"].strip(), textwrap.dedent(block["body"])
        if title := re.search(r'title="(.+?)"', info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, "utf-8")
        elif info == "console":
            for command, lines in commands(body):
                status = re.search(r"# exit (\d+)$", command)
                expect(lines, run(command, int(status[1]) if status else 0))
        elif info == "python":
            output = printed_by(body)
        elif info == "text output":
            expect(body.splitlines(), output)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link within the repository."""
    targets = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return {((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in targets}


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_examples_do_what_the_page_shows(page):
    follow(page.read_text("utf-8"))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    broken = [(file, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} - {file for file, _ in links(README)} == set()


@pytest.mark.parametrize(
    "markdown",
    [
        "```console\n$ false\n```",
        "```console\n$ true  # exit 1\n```",
        "```console\n$ echo 'one\n  two'\ntwo\none\n```",
        '```text title="a/b.txt"\none\n```\n```console\n$ cat \\\n  a/b.txt\no...t\n```',
        "```console\n$ rdfkbc status\n```",
        "```python\nprint(1)\n```\n```text output\n2\n```",
    ],
)
def test_a_wrong_example_fails(markdown):
    with pytest.raises(AssertionError, match=r"exited with|is missing"):
        follow(markdown)


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^python3 .*pytest$", README.read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")

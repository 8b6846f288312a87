"""Run the commands, queries and Python of the README and the manual.

A page runs from top to bottom in a copy of the demo project. By a fenced block's language:

sh       lines that call headtohead are run, and `cd` is followed
console  the same for lines after "$ ", and the lines beneath must be in the real output
sql      must return a row; a `text` block straight after it is checked as its output
python   is run, in one namespace for the page
toml     must parse

`title="FILE"` after the language writes the block to a file, and `append="FILE"` adds to one.
A comment `<!-- not run: reason -->` above a block excuses it. In output, "..." skips a line.
"""

import os
import re
import shlex
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from headtohead.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKDOWN = MarkdownIt().enable("table")


@dataclass
class Block:
    line: int
    language: str
    files: dict
    code: str
    output: str = ""


def blocks_of(markdown):
    tokens = MARKDOWN.parse(markdown)
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.type == "fence" and not (before and before.content.startswith("<!-- not run")):
            files = dict(re.findall(r'(title|append)="([^"]+)"', token.info))
            output = after.content if after and after.info == "text" else ""
            yield Block(token.map[0] + 1, token.info.split(" ")[0], files, token.content, output)


def headtohead(*arguments, stdin=None):
    result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def run_line(line):
    """Return the line's output and its messages, or None if it is not ours to run."""
    program, *arguments = shlex.split(line, comments=True) or [""]
    if program == "cd" and Path(arguments[0]).is_dir():
        os.chdir(arguments[0])
    if Path(program).name != "headtohead" or "ui" in arguments:
        return None
    ends = [n for n, word in enumerate(arguments) if word in ("<", ">", "|")]
    redirects = {arguments[n]: Path(arguments[n + 1]) for n in ends}
    stdin = redirects["<"].read_bytes() if "<" in redirects else None
    result = headtohead(*arguments[: min(ends, default=None)], stdin=stdin)
    if ">" in redirects:
        redirects[">"].write_text(result.stdout, "utf-8")
    return result.stdout, result.stderr


def assert_shown(shown, *streams):
    def squeezed(text):
        return [" ".join(re.sub("─+", "─", line).split()) for line in text.splitlines()]

    remaining, printed = [squeezed(stream) for stream in streams], "".join(streams)
    for line in squeezed(shown):
        if line and "..." not in line and line != "…":
            stream = next((lines for lines in remaining if line in lines), None)
            assert stream, f"the page shows\n{line}\nbut the output is\n{printed}"
            del stream[: stream.index(line) + 1]


def run_block(block, namespace):
    for how, file in block.files.items():
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        with Path(file).open("a" if how == "append" else "w", encoding="utf-8") as opened:
            opened.write(f"\n{block.code}" if how == "append" else block.code)
    if block.files:
        return
    if block.language in ("sh", "console"):
        run_shell(block.code.replace("\\\n", " "), prompts=block.language == "console")
    elif block.language == "sql":
        printed = headtohead("sql", "--", block.code).stdout
        assert len(printed.splitlines()) > 2, "the query returns no rows"
        assert_shown(block.output, printed)
    elif block.language == "python":
        exec(block.code, namespace)
    elif block.language == "toml":
        tomllib.loads(block.code)


def run_shell(code, prompts):
    for entry in re.split(r"^\$ ", code, flags=re.MULTILINE) if prompts else code.splitlines():
        line, _, shown = entry.partition("\n")
        if (printed := run_line(line)) is not None:
            assert_shown(shown, *printed)


def run_page(markdown, name):
    namespace = {}
    for block in blocks_of(markdown):
        try:
            run_block(block, namespace)
        except Exception as error:
            error.add_note(f"in the block at {name}, line {block.line}")
            raise


def refuse_download(_session, request, **_options):
    pytest.fail(f"an example asks for {request.url}: mark it <!-- not run: reason -->")


@pytest.fixture
def in_demo(demo_run, tmp_path, monkeypatch):
    for folder in (tmp_path / "project", tmp_path / "project" / "demo"):
        shutil.copytree(demo_run / "demo", folder, ignore=shutil.ignore_patterns("dagster*"))
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr(requests.Session, "send", refuse_download)


@pytest.mark.usefixtures("in_demo")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    run_page(page.read_text("utf-8"), page.name)


@pytest.mark.usefixtures("in_demo")
@pytest.mark.parametrize(
    "wrong",
    [
        "```sh\nheadtohead show --no-such-option\n```",
        "```console\n$ headtohead sql 'select 41 as answer'\n42\n```",
        "```sql\nselect 1 where false\n```",
        "```sql\nselect 41 as answer\n```\n\n```text\n42\n```",
    ],
)
def test_a_wrong_example_is_caught(wrong):
    with pytest.raises(AssertionError):
        run_page(wrong, "a page")


def anchors_of(page):
    tokens = MARKDOWN.parse(page.read_text("utf-8"))
    headings = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    html = MARKDOWN.render(page.read_text("utf-8"))
    for file, anchor in re.findall(r'(?:href|src)="([^":#]*)(?:#([^"]*))?"', html):
        target = page.parent / file if file else page
        assert target.exists(), f"{page.name} links to {file}"
        assert not anchor or anchor in anchors_of(target), f"{page.name} links to {file}#{anchor}"

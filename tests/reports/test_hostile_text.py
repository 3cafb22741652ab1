"""Names, versions and licence strings from strangers stay text in every format."""

import csv
import io
import json
import re
import tomllib
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from licencegate.reports import FORMATS
from licencegate.reports.escaping import markdown
from tests.review.sample import commit, npm_lock
from tests.support.repository import gate, write

HOSTILE = [
    "<script>alert(1)<\\script><img src=x onerror=alert(1)>",
    '" onmouseover="alert(1)',
    "[link](https:\\\\example.test) ![a](b) **bold** `code` | cell ~~gone~~ &amp;",
    "\x1b[2J\x1b]0;title\x07\x9b31m\r\u202eesrever",
    "a\n::add-mask::secret\n##[error]forged\n##vso[task.complete]",
    "::stop-commands::token",
    "a%0A::warning::forged,line=9",
    '=HYPERLINK("x")',
    "+1",
    "-1",
    "@SUM(A1)",
    "]]><x>&x;\ud800\uffff",
    '"\n[[exceptions]]\npackage = "*"',
]
COMMANDS = [
    *(("list", "--format", name) for name in FORMATS["check"]),
    *(("diff", "--base", "HEAD", "--format", name) for name in FORMATS["diff"]),
    ("check",),
    *(("notices", "--format", name) for name in FORMATS["notices"]),
    *(("obligations", "--format", name) for name in ("text", "json", "markdown")),
    ("why", "carrier"),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    locked = dict.fromkeys(HOSTILE, ("1.0.0", "GPL-3.0-only"))
    locked |= {f"p{number}": (text, text) for number, text in enumerate(HOSTILE)}
    locked["carrier"] = ("1.0.0", None)
    files = npm_lock(locked, locked)
    files["node_modules/carrier/package.json"] = {
        "name": "carrier",
        "version": "1.0.0",
        "license": HOSTILE[0] + HOSTILE[3],
        "homepage": "javascript:alert(1)",
        "author": HOSTILE[3],
    }
    files["node_modules/carrier/LICENSE"] = "\n".join([f"Copyright 2024 {HOSTILE[0]}", "````", *HOSTILE]).encode(
        errors="replace"
    )
    return write(commit(tmp_path_factory.mktemp("hostile"), npm_lock([], {})), files)


def output(root, *arguments):
    done = gate(*arguments, cwd=root)
    assert done.returncode in (0, 1), done.stderr
    assert "alert" in done.stdout
    return done.stdout


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def rendered(text):
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(text))


@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_no_terminal_escape_or_workflow_command(root, arguments):
    text = output(root, *arguments)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)
    if "html" not in arguments:
        assert not re.search(r"##(vso)?\[", text)
    commands = set(re.findall(r"(?m)^\s*::([\w-]+)", text))
    assert commands == ({"error"} if "github" in arguments else set())


def test_annotations_keep_their_own_properties(root):
    *lines, _ = output(root, "--format", "github").splitlines()
    assert [line for line in lines if not re.match(r"::error file=[\w.-]+,line=\d+,title=[^,:]+::", line)] == []


@pytest.mark.parametrize("command", [["list"], ["diff", "--base", "HEAD"]])
def test_markdown(root, command):
    page = rendered(output(root, *command, "--format", "markdown"))
    assert set(page.tags) <= {"h2", "h3", "p", "table", "thead", "tbody", "tr", "th", "td", "ul", "li"}
    assert HOSTILE[0] in page.text
    assert HOSTILE[2] in page.text
    assert "@SUM" not in page.text


@pytest.mark.parametrize("command", ["notices", "obligations"])
def test_a_release_in_markdown(root, command):
    text = output(root, command, "--format", "markdown")
    page = rendered(re.sub(r"\(#text-\d+\)", "", text))
    assert set(page.tags) <= {"h1", "h2", "h3", "p", "ul", "li", "pre", "code", "strong"}
    assert HOSTILE[0] in page.text


def test_notices_in_html(root):
    html = output(root, "notices", "--format", "html")
    assert {"script", "img"}.isdisjoint(Page(html).tags) and HOSTILE[0] in Page(html).text
    assert all(address.startswith("#text-") for address in re.findall(r'href="([^"]*)', html))


@pytest.mark.parametrize("text", ["- item", "+ item", "1. item", "---", "    code", "> quote", "# title"])
def test_a_markdown_bullet_starts_no_block(text):
    page = rendered(f"- {markdown(text)}")
    assert (page.tags, page.text.strip()) == (["ul", "li"], text.strip())


def test_html(root):
    page = Page(output(root, "--format", "html"))
    assert (page.tags.count("script"), page.tags.count("img")) == (1, 0)
    assert not {name for name in page.attributes if name.startswith("on") or name in ("src", "href")}
    assert HOSTILE[0] in page.text


def test_csv(root):
    cells = [cell for row in csv.reader(io.StringIO(output(root, "--format", "csv"))) for cell in row]
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []
    assert '\'=HYPERLINK("x")' in cells


def test_junit(root):
    tags = {element.tag for element in ElementTree.fromstring(output(root, "--format", "junit")).iter()}
    assert tags == {"testsuites", "testsuite", "testcase", "failure"}


def test_json_keeps_every_name_exactly(root):
    report = json.loads(output(root, "--format", "json"))
    assert {package["name"] for package in report["components"][0]["packages"]} >= set(HOSTILE)


def test_sarif_messages_hold_no_link(root):
    results = json.loads(output(root, "--format", "sarif"))["runs"][0]["results"]
    assert [result for result in results if re.search(r"(?<!\\)\[", result["message"]["text"])] == []


def test_init_writes_no_live_entry(root):
    assert gate("init", cwd=root).returncode == 0
    policy = root / "licencegate.toml"
    text = policy.read_text("utf-8")
    policy.unlink()
    assert "alert" in text
    assert set(tomllib.loads(text)) == {"extends", "unread", "components"}

"""No URL in the test sources names a host that could exist, so a hole in the seal has nowhere to lead."""

import ast
import ipaddress
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

TESTS = Path(__file__).parent
URL = re.compile(r"""\b[a-z][a-z0-9+.-]*://[^\s/?#"'`<>\\,;)|]*""", re.IGNORECASE)
# Stands for the computed part of an f-string, or a template's field.
COMPUTED = "computed.invalid"
TEMPLATE_FIELD = re.compile(r"\$?\{\w*\}|%s")
RESERVED_DOMAINS = ("localhost", "test", "example", "invalid", "example.com", "example.net", "example.org")
DOCUMENTATION_NETWORKS = ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32")


def string_literals(node):
    if isinstance(node, ast.JoinedStr):
        yield node.lineno, "".join(part.value if isinstance(part, ast.Constant) else COMPUTED for part in node.values)
        children = [part for part in node.values if not isinstance(part, ast.Constant)]
    else:
        children = ast.iter_child_nodes(node)
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
        yield node.lineno, node.value if isinstance(node.value, str) else node.value.decode("latin-1")
    for child in children:
        yield from string_literals(child)


def is_harmless(url):
    try:
        host = (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return False
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return not host or any(host == domain or host.endswith(f".{domain}") for domain in RESERVED_DOMAINS)
    return address.is_loopback or any(address in ipaddress.ip_network(block) for block in DOCUMENTATION_NETWORKS)


def real_urls(source):
    return [
        (line, url)
        for line, literal in string_literals(ast.parse(source))
        for url in URL.findall(TEMPLATE_FIELD.sub(COMPUTED, literal))
        if not is_harmless(url)
    ]


def test_no_test_source_names_a_real_host():
    sources = sorted(TESTS.rglob("*.py"))
    found = [
        f"{path.relative_to(TESTS)}:{line}: {url}" for path in sources for line, url in real_urls(path.read_bytes())
    ]
    assert Path(__file__) in sources
    assert found == []


def sources_naming(authority):
    url = "https:" + f"//{authority}/path"
    return [f"x = 'see {url}'", f"x = b'{url}'", f"x = f'{url}/{{name}}'", f"x = f'{{get(\"{url}\")}}'"]


@pytest.mark.parametrize(
    "authority",
    ["intranet", "printer.local:631", "10.0.0.1", "[fd00::1]:80", "localhost@intranet", "example.com.lan", "contest"],
)
def test_the_scan_finds_a_host_of_any_shape(authority):
    assert [len(real_urls(source)) for source in sources_naming(authority)] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    "authority",
    ["", "localhost:80", "127.0.0.1:{port}", "[::1]:80", "user:pass@registry.example.test", "Example.COM", "192.0.2.1"],
)
def test_the_scan_accepts_loopback_and_reserved_names(authority):
    assert [real_urls(source) for source in sources_naming(authority)] == [[], [], [], []]

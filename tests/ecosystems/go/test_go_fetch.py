"""Go modules, through the user's own go. The module cache stays empty."""

import os

import pytest

from licencegate.host import Host
from licencegate.scan import fetching
from licencegate.scan.options import Options
from tests.ecosystems.go.modules import cached
from tests.licences.texts.samples import MIT, full_text
from tests.support.conformance.go import source
from tests.support.fetching import entries, fetch, recorded
from tests.support.registries.go import GoProxy
from tests.support.registries.server import Fault
from tests.support.repository import packages, write

PLAIN = {"lib.go": source("lib")}


def project(root, proxy, modules, files):
    published = {f"example.test/{name}": {"LICENSE": MIT, **content} for name, content in modules.items()}
    published = {path: proxy.publish(path, "v1.0.0", content) for path, content in published.items()}
    go_mod = "module example.test/app\ngo 1.24\n" + "".join(f"require {path} v1.0.0\n" for path in published)
    go_sum = "".join(f"{path} v1.0.0 {found.checksum}\n" for path, found in published.items())
    write(root, {"go.mod": go_mod, "go.sum": go_sum, **files})
    return list(published.values())


def outcome(root):
    return {name.partition("/")[2]: (found.scope, found.verdict) for name, found in packages(root).items()}


def test_scopes_and_subfolders_hold_with_no_module_cache(tmp_path, proxy):
    modules = {
        "Lib": {"a/a.go": source("a", "deep"), "b/b.go": source("b", "idle"), "b/COPYING": full_text("GPL-3.0")},
        "check": {"lib.go": source("lib", "check-helper")},
        **dict.fromkeys(["deep", "idle", "check-helper"], PLAIN),
    }
    project(tmp_path, proxy, modules, {"main.go": source("main", "Lib/a"), "main_test.go": source("x", "check")})
    fetch(tmp_path)
    assert os.listdir(os.environ["GOMODCACHE"]) == []
    assert outcome(tmp_path) == {
        **dict.fromkeys(["Lib", "deep"], ("runtime", "allowed")),
        **dict.fromkeys(["check", "check-helper"], ("test", "allowed")),
        "idle": ("dev", "skipped"),
    }
    write(tmp_path, {"more.go": source("x", "Lib/b")})
    assert packages(tmp_path)["example.test/Lib"].remedy == "licencegate fetch"
    assert packages(tmp_path)["example.test/Lib"].reason.startswith("example.test/Lib/b has been imported since")
    fetch(tmp_path)
    assert [outcome(tmp_path)[name] for name in ("Lib", "idle")] == [("runtime", "denied"), ("runtime", "allowed")]


def test_an_entry_is_kept_up_with_new_imports_where_the_module_is_on_disk(tmp_path, proxy):
    lib = {"a/a.go": source("a"), "b/b.go": source("b")}
    project(tmp_path, proxy, {"lib": lib}, {"main.go": source("main", "lib/a")})
    fetch(tmp_path)
    write(os.environ["GOMODCACHE"], cached("example.test/lib", lib))
    fetch(write(tmp_path, {"main.go": source("main", "lib/b")}))
    assert entries(tmp_path)[0]["imports"] == {"a": [], "b": []}


def test_a_package_is_found_in_the_outer_of_two_nested_modules(tmp_path, proxy):
    modules = {"lib": {**PLAIN, "sub/kept/x.go": source("x", "deep")}, "lib/sub": PLAIN, "deep": PLAIN}
    project(tmp_path, proxy, modules, {"main.go": source("main", "lib/sub")})
    fetch(tmp_path)
    write(tmp_path, {"more.go": source("x", "lib/sub/kept")})
    fetch(tmp_path)
    assert outcome(tmp_path) == dict.fromkeys(modules, ("runtime", "allowed"))


def test_a_file_that_cannot_be_parsed_leaves_scopes_in_doubt_as_it_does_on_disk(tmp_path, proxy):
    modules = {"lib": {"lib.go": "package lib\nimport (\n"}, "idle": PLAIN}
    project(tmp_path, proxy, modules, {"main.go": source("main", "lib")})
    fetch(tmp_path)
    assert outcome(tmp_path)["idle"] == ("runtime", "allowed")


def test_a_module_for_a_newer_go_is_fetched(tmp_path, proxy):
    modules = {"lib": {**PLAIN, "go.mod": "module example.test/lib\n\ngo 1.999\n"}}
    project(tmp_path, proxy, modules, {"main.go": source("main", "lib")})
    fetch(tmp_path)
    assert outcome(tmp_path) == {"lib": ("runtime", "allowed")}


@pytest.mark.parametrize("fault", [Fault.TOO_MANY_REQUESTS, Fault.CUT_CONNECTION])
def test_a_passing_fault_is_tried_again(fault, tmp_path, proxy):
    (lib,) = project(tmp_path, proxy, {"lib": PLAIN}, {"main.go": source("main", "lib")})
    proxy.fail_next(lib.path, fault)
    fetch(tmp_path)
    assert recorded(tmp_path) == ["example.test/lib"]


@pytest.mark.parametrize(("fault", "cause"), [(Fault.NOT_FOUND, "404"), (Fault.WRONG_BYTES, "checksum in go.sum")])
def test_a_lasting_fault_costs_one_module(fault, cause, tmp_path, proxy):
    broken, _ = project(tmp_path, proxy, {"broken": PLAIN, "sound": PLAIN}, {"a.go": source("a", "broken", "sound")})
    proxy.fail_always(broken.path, fault)
    assert cause in fetch(tmp_path, status=2)
    assert outcome(tmp_path) == {"broken": ("runtime", "missing"), "sound": ("runtime", "allowed")}


def test_a_secret_in_the_proxys_address_is_not_repeated(tmp_path, proxy, monkeypatch):
    with GoProxy() as private:
        monkeypatch.setenv("GOPROXY", f"{private.url}/invented-secret")
        project(tmp_path, private, {"lib": PLAIN}, {"main.go": source("main", "lib")})
        said = fetch(tmp_path, status=2)
    assert "404" in said and "invented-secret" not in said


def test_an_interruption_keeps_the_modules_that_had_arrived(tmp_path, proxy):
    _, stuck = project(tmp_path, proxy, {"quick": PLAIN, "stuck": PLAIN}, {"main.go": source("main", "quick", "stuck")})
    proxy.fail_always(stuck.path, Fault.DRIP)

    def interrupt(doing, done, total):
        if doing == "Fetching":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetching.fetch(Options(str(tmp_path), progress=interrupt), Host.current(), everything=False)
    assert recorded(tmp_path) == ["example.test/quick"]

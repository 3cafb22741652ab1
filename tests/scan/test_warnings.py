import json

from tests.evidence.shipped.packages import notice
from tests.licences.texts.samples import MIT, full_text
from tests.support.repository import gate, npm_app, packages, under, write

ODD = "\nDeployments by state bodies are billable.\n"


def warnings(root, declared, files, policy=""):
    write(root, {**npm_app({"one": declared}), **under("node_modules/one", files), "licencegate.toml": policy})
    return json.loads(gate("check", root, "--format", "json").stdout)["warnings"]


def test_the_text_of_a_branch_that_was_not_elected_is_no_warning(tmp_path):
    gpl = full_text("GPL-3.0")
    assert warnings(tmp_path, "MIT OR GPL-3.0-only", {"LICENSE-MIT": MIT, "LICENSE-GPL": gpl + ODD}) == []
    assert len(warnings(tmp_path, "MIT OR GPL-3.0-only", {"LICENSE-MIT": MIT + ODD, "LICENSE-GPL": gpl})) == 1


def test_a_warning_leads_with_the_most_demanding_licence(tmp_path):
    files = {"LICENSE": MIT, "a.js": notice("Lesser General", "// "), "b.js": notice(mark="// ")}
    (warning,) = warnings(tmp_path, "MIT", files, 'bundled = "warn"')
    assert "ships GPL-3.0-or-later code" in warning and warning.endswith("also LGPL-3.0-or-later")


def test_a_remark_is_listed_and_is_no_warning(tmp_path):
    assert warnings(tmp_path, "MIT", {"LICENSE": MIT + "\nMany thanks to Jo, whose patience is endless.\n"}) == []
    assert [passage.may_set_terms for passage in packages(tmp_path)["one"].unexplained] == [False]


def test_a_copyleft_text_below_the_declared_one_is_a_warning(tmp_path):
    (warning,) = warnings(tmp_path, "MIT", {"LICENSE": f"{MIT}\n{full_text('EPL-1.0')}"})
    assert "paperwork of 1 package (one)" in warning

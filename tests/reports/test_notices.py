from tests.licences.texts.samples import BSD_3, MIT
from tests.review.sample import npm_lock
from tests.support.repository import distribution, gate, go_app, npm_app, under, write


def test_what_ships_is_listed_with_its_real_texts(tmp_path):
    web = npm_app({"one": "MIT", "two": "MIT", "bare": "ISC", "tool": "MIT"}, dev=["tool"])
    web |= {"node_modules/one/LICENSE": MIT, "node_modules/two/LICENSE": MIT.replace("\n", "\r\n")}
    texts = {"licenses/LICENSE": BSD_3, "licenses/NOTICE": "Includes the example font."}
    api = {"requirements.txt": "lib==1.0\n", **distribution("lib", "1.0", "License: BSD", files=texts)}
    write(tmp_path, under("web", web) | under("api", api) | under("server", go_app({"queue": "ISC"})))
    done = gate("notices", tmp_path)
    assert (done.returncode, done.stderr) == (0, "No licence text here for 1 package; the notices name each.\n")
    assert done.stdout.count(MIT) == done.stdout.count(BSD_3) == 1
    assert "one 1.0.0\n  Licence: MIT\n  Copyright (c) 2024 The Example Authors\n" in done.stdout
    assert "from one 1.0.0, two 1.0.0\n" in done.stdout
    assert "from example.test/queue v1.0.0\n" in done.stdout
    assert "Includes the example font." in done.stdout
    assert "\n- bare 1.0.0\n" in done.stdout
    assert "tool 1.0.0" not in done.stdout


def test_a_text_in_one_component_serves_for_all(tmp_path):
    installed = {**npm_app({"lib": "MIT"}), "node_modules/lib/LICENSE": MIT}
    write(tmp_path, under("a", installed) | under("b", npm_lock(["lib"], {"lib": ("1.0.0", "MIT")})))
    assert MIT in gate("notices", tmp_path).stdout

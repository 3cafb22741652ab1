"""A devDependency that the project's own source imports is bundled, and so ships."""

import pytest

from tests.ecosystems.npm.builders import GPL, installed, manifest
from tests.ecosystems.outcomes import scopes
from tests.support.repository import gate, git, write

USE = 'import "@acme/widget";'


def project(root, files, **more):
    own = {"package.json": manifest(dev={"@acme/widget": "1.0.0"}, **more)}
    return write(root, own | installed("@acme/widget", licence=GPL) | files)


SHIPS = {
    "a named import": {"src/a.ts": 'import {\n  type A,\n  b,\n} from "@acme/widget/deep";'},
    "a default that is called type": {"src/a.js": "import type from '@acme/widget'"},
    "after a type import": {"src/a.ts": 'import type { A } from "x"\nexport * from"@acme/widget"'},
    "a lazy import": {"src/a.js": "const w = await import(/* webpackChunkName: 'w' */ `@acme/widget`)"},
    "a lazy import's member": {"src/a.js": 'import("@acme/widget").then(show)'},
    "require": {"lib/a.cjs": 'const glob = "src/*";\nrequire ("@acme/widget")'},
    "a worker": {"src/a.js": 'new Worker(new URL(\n"@acme/widget/w.js", import.meta.url))'},
    "a route that is called test": {"src/routes/test/+page.svelte": f"<script>{USE}</script>"},
    "a query": {"src/a.js": 'import url from "@acme/widget?url"'},
    "a component": {"src/A.vue": f"<template><p>It's here</p></template>\n<script setup>\n{USE}\n</script>"},
    "a component's style": {"src/A.svelte": '<style lang="scss">@use "@acme/widget/theme";</style>'},
    "a style sheet": {"src/a.css": '@import url("@acme/widget/a.css");'},
    "a tilde": {"src/a.less": '@import (less) "~@acme/widget/a";'},
    "a font": {"src/a.css": "@font-face { src: url(../node_modules/@acme/widget/a.woff2) }"},
    "a page": {"index.html": '<script src="/node_modules/@acme/widget/a.js"></script>'},
    "scripts inside the app": {"src/scripts/a.js": USE},
    "the app's own settings": {"src/app/app.config.ts": USE},
    "tooling that the app imports": {"src/a.ts": 'import "../scripts/b.js"', "scripts/b.ts": USE},
    "tooling behind an alias": {"app/a.ts": 'import "@/config"', "config/index.ts": USE},
    "a script of the page": {"index.html": '<script src="scripts/main.js">', "scripts/main.js": USE},
    "the manifest's entry": {"tools/entry.js": USE},
    "what starts the app": {"server.js": USE},
}
STAYS_DEV = {
    "types": {"src/a.ts": 'import type { A } from "@acme/widget";\nexport type * as B from "@acme/widget";'},
    "inline types": {"src/a.ts": 'import { type A, type B as C } from "@acme/widget";'},
    "a type in place": {"src/a.ts": 'let a: import("@acme/widget").Shape, b: typeof import("@acme/widget");'},
    "an address": {"src/a.js": 'new URL("@acme/widget", location.href)'},
    "declarations": {"src/env.d.ts": USE},
    "comments": {"src/a.js": f'// {USE}\n/**\n * @type {{import("@acme/widget")}}\n */'},
    "another name": {"src/a.js": 'import "@acme/widget-two"; import "./@acme/widget"'},
    "tests": dict.fromkeys(["src/a.spec.ts", "src/__tests__/b.js", "e2e/c.ts", "src/setupTests.ts"], USE),
    "a test's helper": {"src/a.test.helpers.ts": USE},
    "stories": {"src/A.stories.tsx": USE, ".storybook/main.js": USE},
    "settings": dict.fromkeys(["vite.config.ts", ".eslintrc.cjs", "webpack.prod.js", "gulpfile.js"], USE),
    "scripts": {"scripts/release.mjs": USE, "pack.mjs": USE},
    "another project": {"site/package.json": manifest("site"), "site/src/a.js": USE},
    "an excluded folder": {"labs/a.js": USE, "licencegate.toml": 'exclude = ["labs"]'},
}


@pytest.mark.parametrize("case", SHIPS | STAYS_DEV)
def test_scope(tmp_path, case):
    scripts = {"start": "node server.js", "pack": "node --no-warnings pack.mjs"}
    project(tmp_path, (SHIPS | STAYS_DEV)[case], main="tools/entry", scripts=scripts)
    assert scopes(tmp_path) == {"@acme/widget 1.0.0": "runtime" if case in SHIPS else "dev"}


def test_what_git_ignores_is_not_the_projects_source(tmp_path):
    git(project(tmp_path, {"generated/a.js": USE, ".gitignore": "generated"}), "init")
    assert scopes(tmp_path) == {"@acme/widget 1.0.0": "dev"}


def test_a_member_may_import_the_roots_by_an_alias_and_what_that_needs_ships_too(tmp_path):
    files = {
        "package.json": manifest(dev={"short": "npm:widget@1.0.0"}, workspaces=["web"]),
        "web/package.json": manifest("web"),
        "web/src/a.js": 'import "short"',
        **installed("widget", at="node_modules/short", needs={"inner": "1.0.0"}),
        **installed("inner"),
    }
    assert scopes(write(tmp_path, files)) == {"widget 1.0.0": "runtime", "inner 1.0.0": "runtime"}
    assert "web/src/a.js" in gate("why", "inner", tmp_path).stdout


def test_a_compiled_component_brings_its_frameworks_runtime(tmp_path):
    write(tmp_path, {"package.json": manifest(dev={"svelte": "1.0.0"}), "src/A.svelte": "<p/>", **installed("svelte")})
    assert scopes(tmp_path) == {"svelte 1.0.0": "runtime"}


def test_the_failure_and_why_name_the_importing_file(tmp_path):
    project(tmp_path, {"src/main.ts": USE})
    for command in (["check"], ["why", "@acme/widget"], ["why", "@acme/widget", "--format=json"]):
        assert "src/main.ts" in gate(*command, tmp_path).stdout


def test_diff_sees_a_new_import(tmp_path):
    git(project(tmp_path, {".gitignore": "node_modules", "src/main.ts": ""}), "init")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "First")
    write(tmp_path, {"src/main.ts": USE})
    assert gate("diff", tmp_path, "--base=HEAD").returncode == 1
    git(tmp_path, "commit", "-am", "Second")
    assert gate("diff", tmp_path, "--base=HEAD").returncode == 0

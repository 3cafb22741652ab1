import pytest

from tests.licences.texts.samples import MIT
from tests.review.sample import npm_lock, three_parts
from tests.support.repository import distribution, npm_app, under, write

POLICY = """
warn = ["unlisted"]
[[exceptions]]
package = "waived"
licence = "GPL"
reason = "Never shipped."
[[clarifications]]
package = "stated"
licence = "MIT"
reason = "In its README."
[components.web]
scopes = ["runtime"]
"""


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Every verdict, and the licences that an SBOM finds awkward."""
    licences = {
        "@scope/later": "Apache-2.0+",
        "classpath": "GPL-2.0-only WITH Classpath-exception-2.0",
        "rider": "MIT WITH Frobnication",
        "vague": "BSD",
        "closed": "UNLICENSED",
        "silent": None,
        "stated": None,
        "waived": "GPL-3.0-only",
        "eclipse": "EPL-2.0",
        "jszip": "MIT OR GPL-3.0-or-later",
    }
    files = {
        "licencegate.toml": POLICY,
        **under("odd", npm_app(licences)),
        **under("deep", npm_lock(["top"], {"top": ("1.0.0", "MIT", "leaf"), "leaf": ("1.0.0", "ISC")})),
        "api/requirements.txt": "paramiko==1.0\nrequests==1.0\nabsent==1.0\nunpinned\nmixed==1.0\n",
        **under("api", distribution("mixed", "1.0", "License-Expression: GPL-3.0-only", files={"LICENSE": MIT})),
    }
    return write(three_parts(tmp_path_factory.mktemp("varied")), files)

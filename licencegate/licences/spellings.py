"""How people spell licences. Keys are lower case, without punctuation and without the words in NOISE."""

from licencegate.licences.spdx import PROPRIETARY, PUBLIC_DOMAIN

_NOISE = """a agreement approved are as available classifier code distributed international is it licence licenced
licences license licensed licenses licensing of osi project released software terms the this under universal unported
v ver version"""
NOISE = frozenset(_NOISE.split())

PLACEHOLDERS = frozenset(
    {
        "",
        "dfsg",
        "dual",
        "free",
        "freely distributable",
        "multiple",
        "na",
        "noassertion",
        "none",
        "not specified",
        "null",
        "open source",
        "other",
        "see",
        "tbd",
        "todo",
        "undefined",
        "unknown",
        "unspecified",
    }
)
"""Values that name nothing."""


def _by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in table.items() for spelling in spellings.split("|")}


STEMS = _by_spelling(
    {
        "AFL": "afl|academic free",
        "AGPL": "agpl|gnu agpl|affero|affero gpl|gnu affero|gnu affero gpl|affero general public"
        "|gnu affero general public|gnu affero public",
        "Apache": "apache|asl|al|asf|apache foundation|apache public",
        "APSL": "apsl|apple public source",
        "Artistic": "artistic|perl artistic",
        "BlueOak": "blueoak|blue oak|blue oak model",
        "BSL": "boost",
        "BUSL": "busl|business source",
        "CC-BY": "cc by|ccby|creative commons attribution|cc attribution|creative commons by",
        "CC-BY-NC": "cc by nc|creative commons attribution noncommercial|creative commons attribution non commercial",
        "CC-BY-NC-ND": "cc by nc nd",
        "CC-BY-NC-SA": "cc by nc sa|creative commons attribution noncommercial sharealike",
        "CC-BY-ND": "cc by nd",
        "CC-BY-SA": "cc by sa|creative commons attribution sharealike|creative commons attribution share alike",
        "CDDL": "cddl",
        "CECILL": "cecill",
        "CPL": "cpl|common public",
        "ECL": "ecl|educational community",
        "EFL": "efl|eiffel forum",
        "Elastic": "elastic|el",
        "EPL": "epl|eclipse|eclipse public",
        "EUPL": "eupl|european union public",
        "GFDL": "gfdl|fdl|gnu fdl|gnu free documentation",
        "GPL": "gpl|gnu|gnu gpl|gnugpl|general public|gnu general public|gnu public|gnu general",
        "LGPL": "lgpl|gnu lgpl|lesser gpl|gnu lesser gpl|library gpl|gnu library gpl|lesser general public"
        "|gnu lesser general public|gnu library general public|library general public|gnu lesser public"
        "|gnu lesser|lesser gnu general public|lesser gnu public",
        "MPL": "mpl|mozilla|mozilla public",
        "MulanPSL": "mulanpsl|mulan psl|mulan permissive",
        "NPL": "npl|netscape public",
        "OFL": "ofl|sil ofl|sil open font|open font",
        "OSL": "osl",
        "PSF": "psf|psfl|python foundation",
        "Python": "python",
        "SSPL": "sspl|server side public",
        "UPL": "upl",
        "ZPL": "zpl|zope|zope public",
    }
)
"""Names that a version completes."""

NAMES = _by_spelling(
    {
        "0BSD": "0 bsd|bsd 0|bsd 0 clause|0 clause bsd|zero clause bsd|bsd zero clause",
        "Artistic-1.0-Perl OR GPL-1.0-or-later": "perl|perl 5|same perl|same perl itself",
        "Beerware": "beerware|beer ware",
        "BlueOak-1.0.0": "blueoak|blue oak|blue oak model",
        "BSD-2-Clause": "bsd 2|bsd 2 clause|bsd 2 clauses|2 clause bsd|two clause bsd|bsd two clause|simplified bsd"
        "|bsd simplified|freebsd|bsd 2 clause simplified|2 bsd|simplified 2 clause bsd|bsd clause 2",
        "BSD-3-Clause": "bsd 3|bsd 3 clause|bsd 3 clauses|3 clause bsd|three clause bsd|bsd three clause|new bsd"
        "|bsd new|newbsd|modified bsd|bsd modified|revised bsd|bsd revised|3 bsd|bsd 3 clause new|new bsd 3 clause"
        "|bsd 3 clause revised|bsd clause 3|3 clause new bsd|modified 3 clause bsd|eclipse distribution 1.0|edl 1.0",
        "BSD-4-Clause": "bsd 4|bsd 4 clause|4 clause bsd|original bsd|old bsd",
        "BSL-1.0": "boost|bsl 1|bsl 1.0",
        "BUSL-1.1": "business source|busl|bsl 1.1",
        "CC0-1.0": "cc 0|cc 0 1.0|cc zero|creative commons zero|creative commons zero 1.0|creative commons cc 0"
        "|cc 0 1.0 public domain dedication|cc 0 public domain|public domain cc 0",
        "CPL-1.0": "cpl|common public",
        "ISC": "isc|iscl",
        "LicenseRef-BSD": "bsd|berkeley distribution",
        "LicenseRef-Commons-Clause": "commons clause",
        "MIT": "mit|expat|mit expat|mit x 11|mit x|x 11 mit|mit open source|massachusetts institute technology",
        "MIT-0": "mit 0|mit no attribution",
        "PostgreSQL": "postgresql",
        "PSF-2.0": "psf|psfl|python foundation",
        "Python-2.0": "python",
        "SSPL-1.0": "sspl|server side public",
        "Unlicense": "unlicense|unlicence",
        "UPL-1.0": "upl|permissive upl",
        "WTFPL": "wtfpl|wtfpl 2|wtfpl 2.0|do what fuck you want to public",
        "Zlib": "zlib",
        PROPRIETARY: "proprietary|unlicensed|unlicenced|commercial|closed source|private|all rights reserved"
        "|other proprietary|confidential",
        PUBLIC_DOMAIN: "public domain|publicdomain|pd|in public domain",
    }
)
"""Names that are whole as they stand."""

_OR_LATER = (
    r"(?:or|and)[ ,-]+(?:\(?at\s+your\s+option\)?,?\s+)?(?:any\s+)?"
    r"(?:later|newer|higher|greater|above)(?:\s+versions?)?"
)
COMPOUNDS = {
    r"library\s+or\s+lesser": "Lesser",
    r"common\s+development\s+and\s+distribution": "CDDL",
    r"historical\s+permission\s+notice\s+and\s+disclaimer": "HPND",
    r"university\s+of\s+illinois\s*/\s*ncsa(?:\s+open\s+source)?": "NCSA",
    r"\bzlib\s*/\s*libpng": "Zlib",
    r"\b(?:mit\s*/\s*(?:x11|x|expat)|(?:x11|expat)\s*/\s*mit)\b": "MIT",
    r"\bnew\W+or\W+revised": "New",
    r"\bother\s*/\s*proprietary": "Proprietary",
    r"\bn/a\b": "unknown",
    r",\s*(?=(?:version|ver|v)?[ .]*\d[\d.]*(?![\w-])|[234][ -]clause\W*$)": " ",
    rf"[, -]*(?:\({_OR_LATER}\)|\b{_OR_LATER})": "+",
    r"\(>=\s*v?(\d[\d.]*)\)|>=\s*v?(\d[\d.]*)": r" \1\2+",
}
"""Phrases that hold an operator and are one name all the same."""

EXCEPTIONS = {
    "classpath": "Classpath-exception-2.0",
    "gcc runtime library": "GCC-exception-3.1",
    "llvm": "LLVM-exception",
}

CLASSIFIERS: dict[str, str] = {
    "Aladdin Free Public License (AFPL)": "Aladdin",
    "Attribution Assurance License": "AAL",
    "CEA CNRS Inria Logiciel Libre License, version 2.1 (CeCILL-2.1)": "CECILL-2.1",
    "CMU License (MIT-CMU)": "MIT-CMU",
    "CC0 1.0 Universal (CC0 1.0) Public Domain Dedication": "CC0-1.0",
    "CeCILL-B Free Software License Agreement (CECILL-B)": "CECILL-B",
    "CeCILL-C Free Software License Agreement (CECILL-C)": "CECILL-C",
    "Free For Educational Use": PROPRIETARY,
    "Free For Home Use": PROPRIETARY,
    "Free To Use But Restricted": PROPRIETARY,
    "Free for non-commercial use": PROPRIETARY,
    "Freeware": PROPRIETARY,
    "GUST Font License 1.0": "LicenseRef-GUST-Font-License-1.0",
    "GUST Font License 2006-09-30": "LicenseRef-GUST-Font-License-2006-09-30",
    "IBM Public License": "IPL-1.0",
    "Intel Open Source License": "Intel",
    "Jabber Open Source License": "LicenseRef-Jabber-Open-Source-License",
    "MITRE Collaborative Virtual Workspace License (CVW)": "LicenseRef-MITRE-CVW",
    "NASA Open Source Agreement v1.3 (NASA-1.3)": "NASA-1.3",
    "Nethack General Public License": "NGPL",
    "Nokia Open Source License": "Nokia",
    "Nokia Open Source License (NOKOS)": "Nokia",
    "Open Group Test Suite License": "OGTSL",
    "Open Software License 3.0 (OSL-3.0)": "OSL-3.0",
    "Python License (CNRI Python License)": "CNRI-Python",
    "Qt Public License (QPL)": "QPL-1.0",
    "Repoze Public License": "BSD-3-Clause-Modification",
    "Ricoh Source Code Public License": "RSCPL",
    "Sun Industry Standards Source License (SISSL)": "SISSL",
    "Sun Public License": "SPL-1.0",
    "Universal Permissive License (UPL)": "UPL-1.0",
    "Vovida Software License 1.0": "VSL-1.0",
    "X.Net License": "Xnet",
}
"""PyPI's licence classifiers whose last part the tables above do not settle."""

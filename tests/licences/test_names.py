import pytest
from trove_classifiers import classifiers, deprecated_classifiers

from licencegate import GateError, limits
from licencegate.licences import spdx
from licencegate.licences.expression import terms
from licencegate.licences.names import normalise

SPELLINGS = """\
mit => MIT
The MIT License => MIT
MIT/X11 => MIT
Expat => MIT
Bouncy Castle Licence => MIT
The Go license => BSD-3-Clause
Eclipse Distribution License => BSD-3-Clause
Openfont-1.1 => OFL-1.1
CDDL + GPLv2 with classpath exception => LicenseRef-CDDL OR GPL-2.0-only WITH Classpath-exception-2.0
CDDL+GPL_1_1 => CDDL-1.1 OR GPL-2.0-only WITH Classpath-exception-2.0
Dual license consisting of the CDDL v1.1 and GPL v2 => CDDL-1.1 OR GPL-2.0-only
Apache License Version 2.0, January 2004 => Apache-2.0
GPL w/ Classpath Exception => LicenseRef-GPL WITH Classpath-exception-2.0
MIT w/ Commons Clause => MIT WITH AdditionRef-Commons-Clause
GPLv2 w/o exception => LicenseRef-GPLv2-without-exception AND LicenseRef-GPL
BSD 3-clause License w/nuclear disclaimer => BSD-3-Clause-No-Nuclear-Warranty
GPL2 w/ CPE => GPL-2.0-only WITH Classpath-exception-2.0
GPLv2+CE => GPL-2.0-only WITH Classpath-exception-2.0
GNU General Public License, version 2 with the GNU Classpath Exception => GPL-2.0-only WITH Classpath-exception-2.0
GNU General Public License, v2 with Universal FOSS Exception, v1.0 => GPL-2.0-only WITH Universal-FOSS-exception-1.0
Apache2 => Apache-2.0
ASL 2 => Apache-2.0
Apache Software License, Version 2.0 => Apache-2.0
Apache-2.0+ => Apache-2.0+
Apache => LicenseRef-Apache
3-clause BSD => BSD-3-Clause
BSD (2 clause) => BSD-2-Clause
BSD 3-Clause "New" or "Revised" License => BSD-3-Clause
BSD-2-Clause-FreeBSD => BSD-2-Clause-Views
BSD License => LicenseRef-BSD
GPL => LicenseRef-GPL
GPL-3.0 => GPL-3.0-only
gpl-2.0+ => GPL-2.0-or-later
GPL-2.0 or later => GPL-2.0-or-later
GPL (>= 2) => GPL-2.0-or-later
GNU GPL v3 (or later) => GPL-3.0-or-later
GPL v2 or v3 => GPL-2.0-only OR GPL-3.0-only
LGPLv2.1+ => LGPL-2.1-or-later
LGPL with exceptions => LicenseRef-LGPL
GNU Affero GPL 3 => AGPL-3.0-only
GPL-2.0-with-classpath-exception => GPL-2.0-only WITH Classpath-exception-2.0
Apache-2.0 with LLVM exception => Apache-2.0 WITH LLVM-exception
UNLICENSED => LicenseRef-Proprietary
The Unlicense => Unlicense
Public Domain => LicenseRef-Public-Domain
CC BY 4.0 => CC-BY-4.0
W3C License => W3C
Open Software License v. 3.0 => OSL-3.0
BSD-3-Clause, Apache-2.0, dependency licenses => BSD-3-Clause AND Apache-2.0
MIT OR ISC AND GPL-3.0-only => MIT OR (ISC AND GPL-3.0-only)
(mit or gpl-3.0-or-later) => MIT OR GPL-3.0-or-later
mit or (isc or gpl-2.0-or-later) => MIT OR ISC OR GPL-2.0-or-later
MIT/Apache-2.0 => MIT OR Apache-2.0
(MIT/Apache-2.0) AND Zlib => (MIT OR Apache-2.0) AND Zlib
MIT, ISC or GPLv3 => MIT OR ISC OR GPL-3.0-only
Dual licensed under MIT and GPLv2 => MIT OR GPL-2.0-only
MIT, GPLv2 => MIT AND GPL-2.0-only
MIT and/or GPLv2 => MIT AND GPL-2.0-only
GPL-2.0, MIT OR Apache-2.0 => GPL-2.0-only AND (MIT OR Apache-2.0)
GPLv2 and MIT/ISC => GPL-2.0-only AND MIT AND ISC
MIT (see LICENSE.txt) => MIT
MIT AND Frobnicate => MIT AND LicenseRef-Frobnicate
MIT AND UNKNOWN => MIT AND LicenseRef-UNKNOWN
MIT AND https://example.test/terms => MIT AND LicenseRef-Unnamed-Terms
MIT WITH => MIT AND LicenseRef-Unnamed-Terms
mit and (isc or zlib) => MIT AND (ISC OR Zlib)
Acme Proprietary Software => LicenseRef-Proprietary
MIT (non-commercial) => MIT AND LicenseRef-non-commercial
MIT WITH Commons-Clause => MIT WITH AdditionRef-Commons-Clause
my own GPL thing => LicenseRef-my-own-GPL-thing AND LicenseRef-GPL
"""


@pytest.mark.parametrize(("written", "meant"), [line.split(" => ") for line in SPELLINGS.splitlines()])
def test_a_loose_name_is_normalised(written, meant):
    assert str(normalise(written)) == meant


@pytest.mark.parametrize("written", ["", "UNKNOWN", "Dual License", "n/a", "LICENSE.txt", "SEE LICENSE IN terms.md"])
def test_a_placeholder_or_a_pointer_names_nothing(written):
    assert normalise(written) is None


@pytest.mark.parametrize("written", ["(MIT", "MIT)", "MIT AND (ISC", "许可", "MIT-ish terms", "not MIT", "MIT ISC"])
def test_what_cannot_be_read_is_never_a_known_licence(written):
    assert not all(spdx.is_identified(term.licence) for term in terms(normalise(written)))


def test_every_licence_classifier_is_understood():
    says_nothing = ("OSI Approved", "DFSG approved", "Freely Distributable")
    has_no_spdx_id = ("GUST", "Jabber", "MITRE")
    listed = [name for name in (*classifiers, *deprecated_classifiers) if name.startswith("License ::")]
    assert len(listed) > 80
    for name in listed:
        found = normalise(name)
        if name.endswith(says_nothing):
            assert found is None, name
        else:
            assert spdx.is_identified(found.licence) != any(word in name for word in has_no_spdx_id), name
            assert ("GPL" in found.licence and "Nethack" not in name) == ("GNU" in name and "Doc" not in name), name


@pytest.mark.parametrize("written", ["MIT OR " * limits.EXPRESSION_CHARACTERS + "ISC", "(" * 500 + "MIT" + ")" * 500])
def test_an_expression_past_the_limits_is_refused(written):
    with pytest.raises(GateError, match="licence expression"):
        normalise(written)

"""The JSON writer, against the standard library's."""

import json
import random

from licencegate.model import Remark
from licencegate.reports.check.json import dump

SCALARS = [None, True, False, 0, 1, -7, 1.5, "", 'a "b"\n', "J\u00f6rg \udc80", Remark("c")]


def document(chance, depth):
    if not depth or chance.random() < 0.3:
        return chance.choice(SCALARS)
    items = [document(chance, depth - 1) for _ in range(chance.randrange(4))]
    return chance.choice([items, tuple(items), {f'"{at}\u00e9': item for at, item in enumerate(items)}])


def test_it_indents_as_the_standard_library_does():
    chance = random.Random(1)
    for one in (document(chance, 4) for _ in range(500)):
        assert dump(one) == json.dumps(one, indent=2) + "\n"

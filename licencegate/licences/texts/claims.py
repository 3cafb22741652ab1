"""Findings while they are still being worked out. Their places are character offsets, not lines."""

from dataclasses import dataclass

from licencegate.licences.dossier import FindingKind
from licencegate.licences.expression import Expression


@dataclass(slots=True)
class Claim:
    expression: Expression
    kind: FindingKind
    start: int
    end: int
    exact: bool = True
    heading: bool = False
    """It is only a licence's name, which may be the title of a text below it."""
    scoped: bool = False
    """It is about certain files, so a choice offered elsewhere does not cover it."""
    alternative: bool = False
    """It is offered in place of the claim before it."""
    conditional: bool = False
    """It is a grant with conditions, in words that match no licence."""
    paired: bool = False
    """It joins with "and" two licences that are by custom a choice."""
    limits_use: bool = False
    """It stands for terms with no id, that restrict or bind the user."""
    section: int = 0
    third_party: bool = False
    component: str | None = None


@dataclass(slots=True)
class OpenChoice:
    """A choice that does not name its branches, such as "you may use either of these licences"."""

    start: int
    end: int
    branches: int
    points_at_files: bool
    section: int = 0

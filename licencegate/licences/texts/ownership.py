"""Follows which parts of a file are about other people's code, and whose."""

import re

from licencegate.licences.dossier import OTHER_DISTRIBUTIONS
from licencegate.licences.sentences import Sentence
from licencegate.licences.tables import vocabulary, wordings

_ANNOUNCES, _RETURNS, _NAMES = wordings("announces_others"), wordings("returns_to_own"), wordings("names_a_component")
_ELSEWHERE = wordings("other_distributions")
_TITLE = re.compile(r"\W*(?:[\w-]+ ){0,2}(?:third|3rd)[- ]party (?:software |code )?(?:notices?|licenses?)\b.{0,30}")
_TRIGGERS = _ANNOUNCES.triggers | _NAMES.triggers | _ELSEWHERE.triggers | _RETURNS.triggers
_HEADING = re.compile(r"[`*]*([\w@][\w@/.+-]{1,60}(?: [\w.+-]{1,20}){0,2})[`*]*:?")
_NOT_A_COMPONENT = vocabulary("headings")


class SectionOwner:
    """Call `read` with each sentence in turn; the attributes then describe the section that it is in."""

    def __init__(self, is_bundle: bool) -> None:
        self._is_bundle = is_bundle
        self.section = 0
        self.third_party = False
        self.component: str | None = None
        self._has_own_licence = False
        self._is_under_heading = False
        self._section_has_licence = self._has_own_terms = False

    @property
    def is_listing(self) -> bool:
        """Whether the file is going through other people's code, and not just mentioning some."""
        return self._is_bundle or self._is_under_heading or not self._has_own_terms

    def saw_licence(self) -> None:
        self._has_own_licence = self._section_has_licence = True
        self._has_own_terms |= not self.third_party

    def read(self, said: Sentence, names_a_licence: bool) -> None:
        if not self._has_own_licence and not self.third_party:
            self.third_party = "party" in said.words and said.start < 200 and bool(_TITLE.fullmatch(said.plain))
            return
        if not said.after_rule and _TRIGGERS.isdisjoint(said.words):
            return
        if not self._is_bundle and _RETURNS.first(said.plain, said.words):
            self.section, self.third_party, self.component = 0, False, None
            return
        component = next((match[1] for match, _ in _NAMES.matches(said.written, said.words)), None)
        if _ELSEWHERE.first(said.plain, said.words):
            component = OTHER_DISTRIBUTIONS
        if component is None and (self.third_party or self._is_bundle) and said.after_rule and not names_a_licence:
            heading = _HEADING.fullmatch(said.written)
            component = heading[1] if heading and said.words and _NOT_A_COMPONENT.isdisjoint(said.words) else None
        if component or _ANNOUNCES.first(said.plain, said.words):
            if component or (self._section_has_licence and (said.after_rule or not self._is_under_heading)):
                self.component, self._is_under_heading = component, said.after_rule
            self.section += 1
            self.third_party, self._section_has_licence = True, False
        elif said.after_rule and self._section_has_licence and not names_a_licence:
            self.component = None

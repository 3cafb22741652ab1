"""Which of a policy's rules a folder falls under."""

from collections.abc import Callable

from licencegate.ecosystems.discovery import Candidate, is_project
from licencegate.files.tree import Tree, leads_out
from licencegate.policy.keys import Policy, Rules, Section

IsMember = Callable[[str, str], bool]
"""Whether the scanned folder is a member of the workspace in this folder above it, in this ecosystem."""


class FolderRules:
    def __init__(
        self, policy: Policy, candidates: list[Candidate], tree: Tree, is_member: IsMember = lambda *_: False
    ) -> None:
        self._policy = policy
        self.prefix = policy.prefix
        # A borrowed policy and the repository's own each choose a folder's rules in their own way.
        self._layers = [FolderRules(one, candidates, tree, is_member) for one in (policy.borrowed or ())[:2]]

        def is_for_those_below(section: Section) -> bool:
            """If a section's folder is not itself a component, the section applies to the components below it."""
            here = [c for c in candidates if section.ecosystem in (None, c.ecosystem)]
            if section.reaches_below or (leads_out(section.path) and not is_project(tree, section.path)):
                return True
            if leads_out(section.path):
                return any(not c.folder and is_member(section.path, c.ecosystem) for c in here)
            return not any(c.folder == section.path for c in here)

        self._umbrellas = [] if policy.borrowed else list(filter(is_for_those_below, policy.sections))

    def exact(self, folder: str, ecosystem: str) -> Section | None:
        found = [s for s in self._policy.sections if s.path == folder and s.ecosystem in (None, ecosystem)]
        return max(found, key=lambda section: section.ecosystem is not None, default=None)

    def rules(self, folder: str, ecosystem: str) -> Rules:
        if self._policy.borrowed:
            return self._policy.borrowed.combine(*(layer.rules(folder, ecosystem) for layer in self._layers))
        section = self.exact(folder, ecosystem) or self._umbrella(folder, ecosystem)
        return section.rules if section else self._policy.rules

    def separates(self, member: str, workspace: str, ecosystem: str) -> bool:
        """Whether a member falls under a section that its workspace does not."""
        if self._layers:
            return any(layer.separates(member, workspace, ecosystem) for layer in self._layers)
        is_elsewhere = self._umbrella(member, ecosystem) is not self._umbrella(workspace, ecosystem)
        return is_elsewhere or self.exact(member, ecosystem) is not None

    @property
    def own(self) -> "FolderRules":
        """By the repository's own policy alone."""
        return self._layers[-1] if self._layers else self

    def _umbrella(self, folder: str, ecosystem: str) -> Section | None:
        above = [s for s in self._umbrellas if is_under(folder, s.path) and s.ecosystem in (None, ecosystem)]
        return max(above, key=lambda found: (_depth(found.path), found.ecosystem is not None), default=None)


def is_under(path: str, top: str) -> bool:
    """A `top` that leads out is a folder above the scanned one."""
    return not top or leads_out(top) or f"{path}/".startswith(f"{top}/")


def _depth(path: str) -> int:
    return -len(path) if leads_out(path) else len(path)

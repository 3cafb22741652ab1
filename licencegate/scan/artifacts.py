"""The components of what is given in place of a repository: a single file, or an image."""

import os
from collections.abc import Callable

from licencegate.ecosystems.discovery import Candidate
from licencegate.ecosystems.interface import Rest, Site, Survey
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.ecosystems.walk import inventory
from licencegate.errors import GateError
from licencegate.files.tree import leads_out
from licencegate.policy.evaluation import Lists
from licencegate.policy.keys import Policy
from licencegate.scan.folder_rules import FolderRules, is_under
from licencegate.scan.inventories import Found, Inventory, Result, inventory_of, refuse_unknown_names, ships
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository

_FILE_START = 4096


def of_file(repository: Repository, path: str, finish: Callable[[Inventory], Result]) -> list[Found[Result]]:
    survey = _survey_file(repository.top, path)
    return [Found([finish(_of_file(*survey, policy, path))]) for policy in repository.policies]


def _survey_file(top: Site, path: str) -> tuple[str, Survey]:
    start = top.disk.head(path, _FILE_START)
    for ecosystem in ECOSYSTEMS.values():
        if ecosystem.is_its_file(start):
            return ecosystem.name, ecosystem.survey_file(top, path)
    kinds = (one.file_kind for one in ECOSYSTEMS.values() if one.file_kind)
    raise GateError(f"{path} is neither a folder nor {' nor '.join(kinds)}")


def _of_file(ecosystem: str, survey: Survey, policy: Policy, path: str) -> Inventory:
    """It is held to the rules of the folder that it lies in, if that has any, and else to those of the top."""
    inside, name = survey.site.inside(os.path.dirname(path)) or "", os.path.basename(path)
    folder = max((s.path for s in policy.sections if inside and is_under(inside, s.path)), key=len, default="")
    folder = "" if leads_out(folder) else folder
    folders = FolderRules(policy, [Candidate(folder, ecosystem, True)], survey.site.tree)
    items = inventory(survey.graph, (), ships(folders, folder, ecosystem))[None]
    return inventory_of(name, folder, ecosystem, folders, survey, items)._replace(plain_name=name)


def of_image(
    repository: Repository, options: Options, finish: Callable[[Inventory], Result], workers: int
) -> list[Found[Result]]:
    """A policy's paths start at the image's root."""
    from licencegate.scan.image import ImageScan

    assert repository.image
    found = []
    for policy in repository.policies:
        folders, lists = FolderRules(policy, [], repository.image.tree), Lists(policy.rules.allow, policy.rules.deny)
        readings, inspect = repository.readings, repository.inspector(workers).of_files
        rest = Rest(list, (), lists.denies, readings, inspect, readings.prepare)
        scan = ImageScan(repository.image, repository.top, rest, folders, options)
        results, deleted = [], []
        known: set[str] = set()
        for folder, ecosystem, survey, items, deleted_by in scan.parts():
            name = folder or (ecosystem if ECOSYSTEMS[ecosystem].databases else "root")
            known.update((name, folder or "."))
            if not options.components or {name, folder or "."} & {one.strip("/") for one in options.components}:
                result = finish(inventory_of(name, folder, ecosystem, folders, survey, items))
                deleted.append((result, deleted_by)) if deleted_by else results.append(((folder, ecosystem), result))
        if not (scan.has_found_any or policy.only_adds):
            hint = "".join(f"; {one.file} is unread: {one.reason}" for one in scan.unread()[:1])
            raise GateError(f"no package, and no program that records its packages, was found in {options.path}{hint}")
        refuse_unknown_names([one.strip("/") for one in options.components], sorted(known))
        results.sort(key=lambda row: row[0])
        found.append(Found([result for _, result in results], (), scan.unread(), (), deleted))
    return found

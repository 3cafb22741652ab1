"""The parts of a report that the tests of the ecosystems compare, by name and version."""

import licencegate


def verdicts(root, **options):
    return {package.label: package.verdict for package in licencegate.audit(root, **options).packages}


def scopes(root, **options):
    return {package.label: package.scope for package in licencegate.audit(root, **options).packages}

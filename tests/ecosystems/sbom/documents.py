"""Small CycloneDX and SPDX documents."""


def library(name, *licences, **more):
    choices = [{"license": one} if isinstance(one, dict) else {"expression": one} for one in licences or ["MIT"]]
    about = {"type": "library", "bom-ref": name, "name": name, "version": "1", "purl": f"pkg:gem/{name}@1"}
    return about | {"licenses": choices} | more


def cyclonedx(*components, subject=None, **needs):
    head = {"bomFormat": "CycloneDX", "specVersion": "1.7", "metadata": {"component": subject or library("app")}}
    return head | {"components": components, "dependencies": [{"ref": r, "dependsOn": to} for r, to in needs.items()]}


def element(name, **more):
    purl = {"referenceType": "purl", "referenceLocator": f"pkg:gem/{name}@1"}
    return {"SPDXID": name, "name": name, "versionInfo": "1", "externalRefs": [purl], "licenseDeclared": "MIT"} | more


def spdx(*elements, links=(), **more):
    keys = ("spdxElementId", "relationshipType", "relatedSpdxElement")
    relations = [dict(zip(keys, link.split(), strict=True)) for link in links]
    head = {"spdxVersion": "SPDX-2.2", "documentDescribes": ["app"]}
    return head | {"packages": [element("app"), *elements], "relationships": relations} | more


def labelled(label, text):
    """As cyclonedx-py attaches a text."""
    return {"name": f"declared license {label}", "text": {"content": text}}

"""A scan, or the last one's report if nothing has changed."""

import os
from dataclasses import replace

from licencegate.files.git_index import depth_in_work_tree
from licencegate.host import Host
from licencegate.model import Report
from licencegate.scan.memory import remembered
from licencegate.scan.options import Options, is_image, usable_cache


def scan(options: Options, host: Host) -> Report:
    def afresh(host: Host) -> Report:
        # Importing these would be a third of a run that finds nothing changed.
        from licencegate.scan.repository import open_repository
        from licencegate.scan.stages import scan_repository

        return scan_repository(open_repository(options, host), options)

    path, cache = os.path.realpath(options.path).replace(os.sep, "/"), usable_cache(options, host)
    if cache is None or options.attribution or not os.path.isdir(path) or is_image(path):
        return afresh(host)
    question = (path, depth_in_work_tree(path), replace(options, workers=0, progress=None, later=None))
    return remembered(cache, question, host, afresh, options)

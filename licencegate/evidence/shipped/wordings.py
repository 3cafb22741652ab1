from licencegate.evidence.shipped.repeats import can_fail, has_permissive_branch
from licencegate.licences.spdx import RESTRICTION, family_of, is_closed

__all__ = ["RESTRICTION", "can_fail", "family_of", "has_permissive_branch", "is_closed"]

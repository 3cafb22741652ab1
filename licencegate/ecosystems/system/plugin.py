"""An image's system, as the registry knows it."""

from licencegate.ecosystems.ecosystem import Ecosystem
from licencegate.ecosystems.interface import Site, Survey

_DATABASES = ("var/lib/dpkg", "lib/apk/db", "usr/lib/apk/db", "var/lib/rpm", "usr/lib/sysimage/rpm", "var/lib/pacman")


class System(Ecosystem):
    name = title = "system"
    databases = _DATABASES

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.system.survey import SystemSurvey

        return SystemSurvey(site)

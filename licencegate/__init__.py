"""An offline dependency licence gate for a whole repository."""

__version__ = "0.2.0"
__all__ = [
    "Bundled",
    "Component",
    "Evidence",
    "GateError",
    "Location",
    "Package",
    "Report",
    "Setting",
    "Unexplained",
    "Unread",
    "audit",
]

# Loaded on first use, so that `--version` and a pytest run without the gate pay nothing. Even `typing` is slow.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from licencegate.api import audit
    from licencegate.errors import GateError
    from licencegate.model import Bundled, Component, Evidence, Location, Package, Report, Setting, Unexplained, Unread
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'licencegate' has no attribute {name!r}")
        from importlib import import_module

        module = {"audit": "api", "GateError": "errors"}.get(name, "model")
        return getattr(import_module(f"licencegate.{module}"), name)

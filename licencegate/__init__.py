"""An offline dependency licence gate for Python, Go and npm."""

__version__ = "0.1.0"

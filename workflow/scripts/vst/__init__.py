"""The library behind the workflow. Its modules are internal: see docs/architecture.md."""

__version__ = "0.1.0"

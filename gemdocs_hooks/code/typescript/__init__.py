"""Checks JavaScript and TypeScript against the declarations of the installed packages."""

from gemdocs_hooks.code.typescript.check import misuses

__all__ = ["misuses"]

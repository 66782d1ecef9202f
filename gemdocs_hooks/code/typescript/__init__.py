"""Checks JavaScript and TypeScript against the declarations of the installed packages."""

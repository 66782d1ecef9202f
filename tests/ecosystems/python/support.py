"""A Python project, and what its stack comes to."""

from gemdocs_hooks.build.ecosystems import python

PYPROJECT = '[project]\nname = "shop"\ndependencies = ["kiln>=1"]\n'


def names(project):
    return sorted(package.name for package in python.stack(project).packages)


def causes(project):
    return {missing.name: missing.cause for missing in python.stack(project).missing}


def only_package(project):
    (package,) = python.stack(project).packages
    return package

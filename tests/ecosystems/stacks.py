"""What a stack holds, and what it lacks."""


def versions(stack):
    return {package.name: package.version for package in stack.packages}


def causes(stack):
    return {missing.name: missing.cause for missing in stack.missing}

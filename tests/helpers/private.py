"""The secrets that a process has noted, which one test must not leave to the next."""

from sumfw._io import secrets


def forget_secrets():
    secrets._Known.names = {}
    for name in ("renamed", "parameters", "values", "keys"):
        setattr(secrets._Known, name, frozenset())

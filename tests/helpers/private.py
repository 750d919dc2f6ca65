"""The secrets that a process has noted, which one test must not leave to the next."""

from sumfw import _secrets as secrets


def forget_secrets():
    for noted in secrets._names, secrets._parameters, secrets._values, secrets._keys:
        noted.clear()

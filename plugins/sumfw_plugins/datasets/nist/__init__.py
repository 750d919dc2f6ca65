"""The `import` command, for NIST's DUC and TAC corpora."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    return {
        "import": ("sumfw_plugins.commands.nist:import_", "Turn DUC or TAC data into a task file.")
    }

"""The `mcp` command, which serves sumfw to agents."""

import sumfw


@sumfw.hookimpl
def sumfw_commands() -> dict[str, tuple[str, str]]:
    help = "Serve agents over the Model Context Protocol."
    return {"mcp": ("sumfw_plugins.commands.mcp:mcp", help)}

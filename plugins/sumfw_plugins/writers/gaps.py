"""What a result lacks: the sources that failed, and the stories that are only counted."""

import sumfw
from sumfw.toolkit.display import tallied


def failure(failed: sumfw.Failure) -> str:
    """A failure in words.

    >>> failure(sumfw.Failure("port.rss", "HTTP 503"))
    'Could not read port.rss: HTTP 503'
    """
    since = f" (since {failed.since:%Y-%m-%d})" if failed.since else ""
    return f"Could not read {failed.source}{since}: {failed.cause}"


def failures(result: sumfw.Summary | sumfw.Timeline) -> list[str]:
    return [*map(failure, result.failures)]


def passed_over(result: sumfw.Summary | sumfw.Timeline) -> str:
    """Empty if no story was."""
    counts = result.passed_over if isinstance(result, sumfw.Timeline) else {}
    parts = tallied({why: count for why, count in sorted(counts.items()) if count})
    return f"Stories passed over: {', '.join(parts)}" if parts else ""

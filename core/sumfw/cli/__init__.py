"""Parts for commands: the core's options, output and progress display."""

from .._assignments import parse_assignments
from ._options import (
    PipelineFlags,
    output_options,
    parallel_options,
    pipeline_options,
)
from ._terminal import Output, open_output, progress, say, working

__all__ = [
    "Output",
    "PipelineFlags",
    "open_output",
    "output_options",
    "parallel_options",
    "parse_assignments",
    "pipeline_options",
    "progress",
    "say",
    "working",
]

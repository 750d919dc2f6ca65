"""Parts for commands: the core's options, output and progress display."""

from ._options import (
    PipelineFlags,
    output_options,
    parallel_options,
    pipeline_options,
)
from ._terminal import Output, open_output, progress, working

__all__ = [
    "Output",
    "PipelineFlags",
    "open_output",
    "output_options",
    "parallel_options",
    "pipeline_options",
    "progress",
    "working",
]

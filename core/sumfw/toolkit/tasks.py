"""For plugins that read the rows of a task file; see the hook `sumfw_datasets`."""

from .._io.jsonl import encoded, filled_lines, parse_object, sniffed_lines
from .._io.tasks import DOCUMENT_FIELDS, TASK_FIELDS, Columns, TaskRow

__all__ = [
    "DOCUMENT_FIELDS",
    "TASK_FIELDS",
    "Columns",
    "TaskRow",
    "encoded",
    "filled_lines",
    "parse_object",
    "sniffed_lines",
]

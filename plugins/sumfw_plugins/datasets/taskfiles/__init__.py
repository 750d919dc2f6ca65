"""Task files in JSON, CSV and Parquet, whether in sumfw's own shape or in a data set's."""

import sumfw


@sumfw.hookimpl
def sumfw_datasets() -> dict[str, str]:
    text, parquet = f"{__name__}.rows:read_text", f"{__name__}.rows:read_parquet"
    return {
        **dict.fromkeys(["txt", "jsonl", "ndjson", "json", "csv", "tsv"], text),
        **dict.fromkeys(["parquet", "pq"], parquet),
    }

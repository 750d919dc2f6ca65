#!/usr/bin/env bash
# Install from a wheel and from a git URL, outside the checkout, and run the same jobs.
set -euo pipefail
root=$PWD
python=$(realpath --no-symlinks "${PYTHON:-$(command -v python3)}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/examples" .

jobs() {
    "$1/sumfw" run examples/story --since 2025-03-08 --format json
    "$1/sumfw" run examples/story --config marginrank-s --query "flood damage" --format html
    "$1/sumfw" run examples/story --selector genetic --scorer rankboost
}
jobs "$(dirname "$python")" > expected

"$python" -m pip wheel --quiet --no-deps --wheel-dir dist "$root"
"$python" -m venv clean
clean/bin/pip install --quiet dist/*.whl pytest
jobs clean/bin | cmp - expected

clean/bin/pip install --quiet --force-reinstall --no-deps "git+file://$root"
jobs clean/bin | cmp - expected

# The lowest versions that pyproject.toml allows do the main job, with the same result.
clean/bin/pip install --quiet uv
clean/bin/uv venv --quiet --python "$python" lowest
clean/bin/uv pip install --quiet --python lowest --resolution lowest-direct \
    --requirements "$root/pyproject.toml" dist/*.whl
main_job() { "$1/sumfw" run examples/story --since 2025-03-08; }
main_job clean/bin > expected
main_job lowest/bin | cmp - expected

# A third party's ranker, and a new one, work as soon as they are installed.
clean/bin/sumfw plugins new fresh --kind ranker
clean/bin/pip install --quiet ./examples/sumfw-burst ./sumfw-fresh
clean/bin/sumfw run examples/story --since 2025-03-08 --config examples/sumfw-burst/burst.toml
clean/bin/sumfw plugins check fresh
clean/bin/pytest --quiet examples/sumfw-burst
clean/bin/pytest --quiet sumfw-fresh

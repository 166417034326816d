#!/usr/bin/env bash
# Unpack boltons 25.0.0 from its source distribution and install it for development.
set -euo pipefail
python3.11 -m venv .venv
pip() { .venv/bin/python -m pip --quiet --disable-pip-version-check "$@"; }
pip download --no-deps --no-binary boltons boltons==25.0.0
tar -xzf boltons-25.0.0.tar.gz --strip-components=1 --no-same-owner
rm boltons-25.0.0.tar.gz
pip install --editable . pytest==8.3.5 mutmut==3.10.0 libcst==1.10.0 coverage==7.18.1

cat >> pyproject.toml <<'TOML'

[tool.mutmut]
source_paths = ["boltons"]
only_mutate = ["boltons/dictutils.py"]
pytest_add_cli_args_test_selection = ["tests"]
pytest_add_cli_args = ["-p", "no:cacheprovider"]
timeout_multiplier = 3.0
mutants_dir = ".mutants"
TOML

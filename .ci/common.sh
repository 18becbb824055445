# shellcheck shell=bash
# What the steps share. `.ci/run` starts each in the project's folder, with a `SCRATCH` folder.
set -euo pipefail

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# Notes a suite that can't run here, for the list at the end.
skip() { echo "$1" | tee -a "$SCRATCH/skipped"; }

update_debian() {
  if [ ! -e "$SCRATCH/updated" ]; then as_root apt-get update -qq && touch "$SCRATCH/updated"; fi
}

from_debian() {
  update_debian
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

has_conda() { command -v micromamba >/dev/null; }

# Installs packages in a folder of their own, and puts their programs first on the PATH.
from_conda() {
  local prefix="$SCRATCH/conda-${1%%=*}"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
  export PATH="$prefix/bin:$PATH"
}

use_node() { command -v npm >/dev/null || from_debian npm; }

use_chromium() { command -v chromium >/dev/null || from_debian chromium; }

use_firefox() { command -v firefox-esr >/dev/null || from_debian firefox-esr; }

use_yieldc() {
  cargo build --quiet
  export PATH="$PWD/target/debug:$PATH"
}

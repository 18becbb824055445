#!/usr/bin/env bash
# The GitHub action and the pre-commit hooks, on local repositories.
source .ci/common.sh

from_debian curl git pre-commit
use_yieldc
tests/action/run.sh

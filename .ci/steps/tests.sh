#!/usr/bin/env bash
# The README's test command.
source .ci/common.sh

cargo test

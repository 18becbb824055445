#!/usr/bin/env bash
# The library without the command line.
source .ci/common.sh

cargo clippy --no-default-features --all-targets -- -D warnings
cargo test --no-default-features
cargo run --quiet --no-default-features --example score_map

#!/usr/bin/env bash
# The playground in Chromium and Firefox, and with it the library under WebAssembly.
source .ci/common.sh

cargo clippy -p yieldc-wasm -p yieldc --no-default-features --features yieldc/playground -- -D warnings
cargo clippy -p yieldc-bindgen -p yieldc-types -- -D warnings

use_node
use_chromium
use_firefox
(
  if has_conda; then
    from_conda rust=1.96 rust-std-wasm32-unknown-unknown=1.96
  else
    rustup target add wasm32-unknown-unknown
  fi
  npm --prefix web run --silent build
  npm --prefix web run --silent types -- --check
)
npm --prefix web run --silent check
npm --prefix web test
TEST_BROWSER=firefox npm --prefix web test

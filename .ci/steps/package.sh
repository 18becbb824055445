#!/usr/bin/env bash
# An install from a package, run from an empty folder.
source .ci/common.sh

cargo package --no-verify --allow-dirty
version=$(cargo pkgid | sed 's/.*[#@]//')
tar -xzf "target/package/yieldc-$version.crate" -C "$SCRATCH"
# A target folder of its own keeps this build from taking the place of the checkout's.
cargo install --debug --locked --path "$SCRATCH/yieldc-$version" --root "$SCRATCH/installed" \
  --target-dir "$PWD/target/installed" --config profile.dev.opt-level=0

export PATH="$SCRATCH/installed/bin:$PATH"
mkdir "$SCRATCH/empty"
cd "$SCRATCH/empty"
test "$(yieldc eval col1 mixed_forest beaver road river=minor expert hudson furs)" = 40
yieldc check col1 freeciv civ5 civ5_bnw --deny-warnings
yieldc compare col1 freeciv civ5

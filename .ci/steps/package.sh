#!/usr/bin/env bash
# Installs from a package and from a git URL, and runs each outside the checkout.
source .ci/common.sh

cargo package --no-verify --allow-dirty
version=$(cargo pkgid | sed 's/.*[#@]//')
tar -xzf "target/package/yieldc-$version.crate" -C "$SCRATCH"
package="$SCRATCH/yieldc-$version"

# A repository of its own has the work tree as it is now, however shallow the checkout is.
repository="$SCRATCH/yieldc.git"
git init --quiet --bare "$repository"
git --git-dir "$repository" --work-tree . add --all
git --git-dir "$repository" --work-tree . -c user.name=yieldc -c user.email=yieldc@example.com \
  -c commit.gpgsign=false commit --quiet --message "The work tree"

# The README's `cargo run`, and the output that it shows.
read -ra job < <(sed -n 's/^\$ cargo run -- //p' README.md)
shown=$(awk '/^```/ { on = 0 } on; /^\$ cargo run -- / { on = 1 }' README.md)

# The first argument names the install, and the rest tell cargo where it is from.
install_and_run() (
  # The two share a target folder, which keeps them from taking the place of the checkout's build.
  cargo install --debug --locked "${@:2}" --root "$SCRATCH/$1" \
    --target-dir "$PWD/target/installed" --config profile.dev.opt-level=0
  yieldc="$SCRATCH/$1/bin/yieldc"

  cd "$package"
  "$yieldc" "${job[@]}" | diff - <(printf '%s\n' "$shown")

  mkdir "$SCRATCH/$1/empty"
  cd "$SCRATCH/$1/empty"
  test "$("$yieldc" eval col1 mixed_forest beaver road river=minor expert hudson furs)" = 40
  "$yieldc" check col1 freeciv civ5 civ5_bnw --deny-warnings
  "$yieldc" compare col1 freeciv civ5
)

install_and_run from-package --path "$package"
install_and_run from-git --git "file://$repository" yieldc

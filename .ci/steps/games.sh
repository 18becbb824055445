#!/usr/bin/env bash
# The games' own files and engines. YIELDC_EXTRA names a folder of published mods.
source .ci/common.sh

from_debian default-jdk-headless default-jre xvfb xauth checkstyle patch libcommons-cli-java libcortado-java \
  libmiglayout-java freeciv-ruleset-tools freeciv-server
checkstyle -c tests/games/checkstyle.xml tests/games/*.java

(cd "$SCRATCH" && apt-get download -qq freeciv-data freecol)
for package in "$SCRATCH"/*.deb; do dpkg -x "$package" "$SCRATCH/games"; done
export YIELDC_GAMES="$SCRATCH/games/usr/share/games"
export YIELDC_EXTRA="${YIELDC_EXTRA:-$PWD/../shared}"
if [ -d "$YIELDC_EXTRA/freeciv-data" ]; then
  cargo test --test games -- --include-ignored
else
  cargo test --test games
  skip "the tests on published mods, which need YIELDC_EXTRA"
fi

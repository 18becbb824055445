#!/usr/bin/env bash
# Puts yieldc on the job's PATH: the binary released under the action's own tag, or else a build.
set -euo pipefail

if command -v yieldc >/dev/null; then
  echo "Using the yieldc that is already installed."
  exit
fi

home="$RUNNER_TEMP/yieldc"
mkdir -p "$home/bin"
echo "$home/bin" >>"$GITHUB_PATH"

# These are the names that the release workflow gives.
case "$RUNNER_OS" in
  Windows) archive="yieldc-windows-x64.zip" ;;
  *) archive=$(echo "yieldc-$RUNNER_OS-$RUNNER_ARCH.tar.gz" | tr '[:upper:]' '[:lower:]') ;;
esac
release="$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-}/releases/download/${ACTION_REF:-}"

download() { curl --fail --silent --location --retry 3 --output "$1" "$release/$1"; }
checksum() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }

cd "$home"
if [ -z "${ACTION_REF:-}" ] || ! download "$archive"; then
  echo "::notice::No binary is released for this version of yieldc, so it is compiled. Use a release's tag to save these minutes."
  cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$home"
  exit
fi

if ! download SHA256SUMS || ! grep -qxF "$(checksum <"$archive" | cut -c 1-64)  $archive" SHA256SUMS; then
  echo "::error::$archive does not match the release's checksums."
  exit 1
fi
case "$archive" in
  *.zip) unzip -q "$archive" -d bin ;;
  *) tar -xzf "$archive" -C bin ;;
esac
echo "Using the released $archive."

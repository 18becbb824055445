#!/usr/bin/env bash
# Fetches the base of an Unciv extension into the folder $1, and prints the folder to look in.
set -euo pipefail
base=${INPUT_UNCIV_BASE:-}
export GIT_TERMINAL_PROMPT=0

# Takes one folder of one commit, and none of the repository's pictures or history.
fetch() {
  local repository=$1 revision=$2 inner=$3 folder=$4
  git init --quiet "$folder"
  git -C "$folder" remote add origin "${GITHUB_SERVER_URL:-https://github.com}/$repository"
  git -C "$folder" sparse-checkout set "$inner"
  git -C "$folder" fetch --quiet --no-tags --depth 1 --filter=blob:none --end-of-options origin "$revision"
  git -C "$folder" checkout --quiet FETCH_HEAD
}

if [[ "$base" =~ ^([A-Za-z0-9_-]+/([A-Za-z0-9_-][A-Za-z0-9._-]*))(@(.+))?$ ]]; then
  # The game calls a mod after its repository.
  folder="$1/${BASH_REMATCH[2]}"
  fetch "${BASH_REMATCH[1]}" "${BASH_REMATCH[4]:-HEAD}" jsons "$folder" >&2
  printf '%s\n' "$folder"
  exit
fi

case "$base" in
  "" | "Civ V - Vanilla" | "Civ V - Gods & Kings") ;;
  *)
    echo "::error::unciv-base must be \`Civ V - Vanilla\`, \`Civ V - Gods & Kings\`, or OWNER/REPO." >&2
    exit 2
    ;;
esac
fetch yairm210/Unciv "${INPUT_UNCIV_VERSION:-4.21.2}" android/assets/jsons "$1/Unciv" >&2
printf '%s\n' "$1/Unciv/android/assets/jsons${base:+/$base}"

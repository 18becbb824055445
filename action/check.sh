#!/usr/bin/env bash
# Checks each ruleset with annotations, and writes what the branch changes to the job's summary.
# There is no `-u`, since macOS has a bash that takes an empty list for an unset one.
set -eo pipefail

# A job's summary is dropped whole above 1 MiB.
summary_bytes=900000
status=0

lines_of() { printf '%s\n' "$1" | sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d'; }

# A checkout holds one commit unless it was told otherwise, so the base is usually missing.
fetch_base() {
  local name depth=()
  for name in "$1" "origin/$1"; do
    if git rev-parse --verify --quiet --end-of-options "$name^{commit}" >/dev/null; then return; fi
  done
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=(--depth 1); fi
  git fetch --quiet --no-tags "${depth[@]}" origin "+$1:refs/remotes/origin/$1"
}

rulesets=()
while IFS= read -r pattern; do
  if [ -e "$pattern" ] || ! compgen -G "$pattern" >/dev/null; then
    rulesets+=("$pattern")
  else
    while IFS= read -r match; do rulesets+=("$match"); done < <(compgen -G "$pattern" | sort)
  fi
done < <(lines_of "${INPUT_RULESETS:-.}")
if [ "${#rulesets[@]}" = 0 ]; then
  echo "::error::The rulesets input names no file or folder."
  exit 2
fi

common=()
while IFS= read -r folder; do common+=("--data-path=$folder"); done < <(lines_of "${INPUT_DATA_PATH:-}")
if [ -n "${INPUT_SINCE:-}" ]; then
  fetch_base "$INPUT_SINCE"
  common+=("--since=$INPUT_SINCE")
fi

check=(check --format=github "${common[@]}")
if [ "${INPUT_DENY_WARNINGS:-false}" = true ]; then check+=(--deny-warnings); fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
touch "$scratch/summary"

# What follows quotes the mod's own text, which must not be taken for a command to the runner.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
{ yieldc "${check[@]}" -- "${rulesets[@]}" >"$scratch/annotations"; } 2>&1 || status=$?
for ruleset in "${rulesets[@]}"; do
  case "$ruleset" in -*) ruleset="./$ruleset" ;; esac
  if [ "${INPUT_CHECK_FORMAT:-true}" = true ] && [ -e "$ruleset" ] &&
    [ -n "$(find "$ruleset" -name '*.yield' -print -quit)" ]; then
    yieldc fmt --check "$ruleset" || status=$((status > 0 ? status : 1))
  fi
  if [ -n "${INPUT_SINCE:-}" ]; then
    # The check above decides the job. A ruleset with errors has no diff.
    yieldc diff --format=markdown "${common[@]}" "$ruleset" >"$scratch/diff" 2>"$scratch/said" || true
    if [ ! -s "$scratch/diff" ]; then
      cat "$scratch/said"
      echo "A ruleset could not be compared. The job's log says why." >"$scratch/diff"
    fi
    { cat "$scratch/diff"; echo; } >>"$scratch/summary"
  fi
done
echo "::$token::"
cat "$scratch/annotations"

head -c "$summary_bytes" "$scratch/summary" >>"$GITHUB_STEP_SUMMARY"
if [ "$(wc -c <"$scratch/summary")" -gt "$summary_bytes" ]; then
  printf '\n\nThe rest is too long to show here.\n' >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"

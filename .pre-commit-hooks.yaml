- id: yieldc-check
  name: yieldc check
  description: Check a ruleset or mod. Name its folder in `args` if it is not the whole repository.
  entry: yieldc check
  args: ["."]
  language: rust
  # A ruleset is checked whole, whichever of its files changed.
  pass_filenames: false
  files: (?i)(\.(yield|ruleset|json|xml|fmd|sql|modinfo|civ5proj)|ruleset\.toml|names\.txt)$

- id: yieldc-fmt
  name: yieldc fmt
  description: Lay out `.yield` files.
  entry: yieldc fmt --
  language: rust
  files: \.yield$

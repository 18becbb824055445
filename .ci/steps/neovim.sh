#!/usr/bin/env bash
# The language server in Neovim.
source .ci/common.sh

from_debian neovim lua-check
luacheck --quiet --globals vim -- editors/neovim.lua tests/editor
use_yieldc
XDG_CACHE_HOME="$SCRATCH" timeout 120 nvim --headless --clean -n -c "luafile tests/editor/neovim.lua"

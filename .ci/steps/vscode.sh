#!/usr/bin/env bash
# The VS Code extension.
source .ci/common.sh

use_node
use_yieldc
cd editors/vscode
npm ci --silent
npm run --silent check
npm run --silent package
if has_conda; then
  use_chromium
  from_conda code-server
  timeout 600 npm test
else
  skip "the extension's trial in code-server, which needs micromamba"
fi

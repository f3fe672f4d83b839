#!/usr/bin/env bash
# Installs the real hosts from their makers' packages into the given folder, with a link to each in its bin/.
set -euo pipefail
mkdir -p "$1/bin"
cd "$1"

is_installed() { [[ $(cat "$1/installed" 2>/dev/null) == "${*:2}" ]]; }

from_npm() { # FOLDER PACKAGE...
  is_installed "$@" && return
  echo "Installing ${*:2} into $PWD/$1. In all, the hosts take a minute and about 2 GB." >&2
  mkdir -p "$1"
  echo '{"private": true}' >"$1/package.json"
  npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel=error "${@:2}" >&2
  echo "${*:2}" >"$1/installed"
}

from_npm . @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 \
  opencode-ai@1.19.5
from_npm opencode2 @opencode/cli@2.2.5 # Its command has the same name as version 1's.

# The oldest pre-commit that the hook must load in, which Debian 12 ships.
if ! is_installed pre-commit 3.0.4; then
  python -m pip install --quiet --disable-pip-version-check --no-warn-conflicts --upgrade --target pre-commit pre-commit==3.0.4 >&2
  echo 3.0.4 >pre-commit/installed
fi

# The packages' install scripts would only pick the binary for this platform.
platform=linux-$(node --print process.arch)
link() { [[ $(readlink "bin/$1") == "../$2" ]] || ln -sf "../$2" "bin/$1"; }
link claude "node_modules/@anthropic-ai/claude-code-$platform/claude"
link codex node_modules/.bin/codex
link gemini node_modules/.bin/gemini
link copilot "node_modules/@github/copilot-$platform/copilot"
link opencode "node_modules/opencode-$platform/bin/opencode"
link opencode2 "opencode2/node_modules/@opencode/cli-$platform/bin/opencode"

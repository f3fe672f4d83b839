#!/usr/bin/env bash
# Installs the real hosts from their makers' npm packages into the given folder, with a link to each in its bin/.
set -euo pipefail
folder=$1
packages=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  @github/copilot@1.0.102
  opencode-ai@1.19.5
)
[[ $(cat "$folder/installed" 2>/dev/null) == "${packages[*]}" ]] && exit

echo "Installing the hosts into $folder, which takes a minute and about 1.5 GB." >&2
mkdir -p "$folder/bin"
cd "$folder"
echo '{"private": true}' >package.json
npm install --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel=error "${packages[@]}" >&2

# Their install scripts would only pick the binary for this platform.
platform=linux-$(node --print process.arch)
ln -sf "../node_modules/@anthropic-ai/claude-code-$platform/claude" bin/claude
ln -sf ../node_modules/.bin/codex bin/codex
ln -sf ../node_modules/.bin/gemini bin/gemini
ln -sf "../node_modules/@github/copilot-$platform/copilot" bin/copilot
ln -sf "../node_modules/opencode-$platform/bin/opencode" bin/opencode
echo "${packages[*]}" >installed

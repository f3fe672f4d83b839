#!/usr/bin/env bash
# Installs PowerShell from conda-forge into the given folder, with a link in its bin/.
set -euo pipefail
version=7.6.6
mkdir -p "$1/bin"
cd "$1"
[[ $(cat powershell/installed 2>/dev/null) == "$version" ]] && exit

echo "Installing PowerShell into $PWD/powershell." >&2
rm -rf powershell
micromamba create --quiet --yes --prefix "$PWD/powershell" --channel conda-forge "powershell=$version" >&2
ln -sf ../powershell/powershell/pwsh bin/pwsh
echo "$version" >powershell/installed

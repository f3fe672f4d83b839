#!/usr/bin/env bash
# Runs Windows's Python, with the given arguments, in the Wine that install.sh has set up in the given folder.
set -euo pipefail
folder=$(realpath "$1")
shift
server=(env WINEPREFIX="$folder/prefix" "$folder/debian/usr/lib/wine/wineserver64")

scratch=$(mktemp -d)
trap '"${server[@]}" --kill; rm -rf "$scratch"' EXIT
"${server[@]}" --persistent || true  # It may be running already.
"$folder/wine" wineboot </dev/null >/dev/null 2>&1  # Wine's services would otherwise hold the pipe below open.

WINE=$folder/wine LINUX_PATH=$PATH LINUX_SCRATCH=$scratch "$folder/wine" python "$@" </dev/null 2>&1 | cat

#!/usr/bin/env bash
# Sets up Wine, with a Windows Python and git, in the given folder. It needs Debian 12 on x86-64, make and micromamba,
# but not root, and it installs nothing elsewhere. Each step is done once. FOLDER/wine then runs a Windows program.
set -euo pipefail
mkdir -p "$1"
folder=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")
debian=$folder/debian
drive=$folder/prefix/drive_c
cd "$folder"

# Runs a step, unless it has been done with the same input.
once() {
  local step=$1 input=${2:-}
  [[ -f done/$step && $(<"done/$step") == "$input" ]] && return
  echo "Setting up Windows: $step" >&2
  "$step"
  mkdir -p "done"
  echo "$input" >"done/$step"
}

# Windows programs cannot use every kind of stream, but they can use a pipe.
piped() {
  "$@" </dev/null 2>&1 | cat >&2
}

apt_here() {
  apt-get --quiet=2 -o Dir::State::lists="$folder/apt/lists" -o Dir::Cache="$folder/apt" -o Debug::NoLocking=1 \
    -o Dir::Etc::sourcelist="$folder/apt/sources.list" -o Dir::Etc::sourceparts=- -o APT::Sandbox::User="$(id -un)" "$@"
}

# Without the preloader, the heap now and then lands where Wine needs room, and a program fails to start.
debian_packages() {
  mkdir -p apt/lists/partial apt/archives/partial
  printf '%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main\n' \
    deb deb-src >apt/sources.list
  apt_here update
  apt_here install --yes --download-only --reinstall --no-install-recommends \
    wine64 wine64-preloader libwine gcc-mingw-w64-x86-64-win32 libz-mingw-w64 libz-mingw-w64-dev
  for package in apt/archives/*.deb; do
    dpkg-deb --extract "$package" "$debian"
  done
  rm apt/archives/*.deb
}

wine_prefix() {
  cat >wine <<LAUNCHER
#!/bin/sh
export WINEPREFIX='$folder/prefix' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe='
export WINELOADER='$debian/usr/lib/wine/wine64' WINESERVER='$debian/usr/lib/wine/wineserver64'
export LD_LIBRARY_PATH='$debian/usr/lib/x86_64-linux-gnu' LC_ALL=C.UTF-8
export WINEPATH='C:\\venv\\Scripts;C:\\Python;C:\\Python\\Library\\bin;C:\\Git'
exec "\$WINELOADER" "\$@"
LAUNCHER
  chmod +x wine
  ln -sf wineserver64 "$debian/usr/lib/wine/wineserver"  # Debian's own is a script that looks in /usr.
  mkdir -p "$drive/windows/system32"
  cp "$debian/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$drive/windows/system32"  # Debian's Wine has none of its own.
  ./wine wineboot --init
  ./wine winecfg -v win10
}

# Extensions that are written in Rust need this library, which Wine 8 lacks.
bcrypt_primitives() {
  printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >bcryptprimitives.def
  "$debian/usr/bin/x86_64-w64-mingw32-ld" --shared -e 0 bcryptprimitives.def \
    -o "$drive/windows/system32/bcryptprimitives.dll"
}

# Python 3.12 calls two functions that Wine 8 lacks.
windows_python() {
  micromamba create --quiet --yes --prefix "$drive/Python" --platform win-64 --channel conda-forge python=3.11
}

# Windows's own pip installs the project, so that it gets the dependencies and the launchers that a user would.
project_environment() {
  piped ./wine 'C:\Python\python.exe' -m venv 'C:\venv'
  piped ./wine 'C:\venv\Scripts\python.exe' -m pip install --quiet --disable-pip-version-check --no-input --no-compile \
    --editable "Z:${project}[demo,mcp]" hypothesis jsonschema pytest pytest-xdist
}

windows_git() {
  local headers=$debian/usr/share/mingw-w64/include
  rm -rf git && mkdir -p git/source "$drive/Git"
  (cd git && apt_here source --download-only git)
  tar --extract --file git/git_*.orig.tar.xz --strip-components=1 --directory git/source
  for header in NTSecAPI.h Psapi.h tlHelp32.h; do
    ln -sf "$headers/${header,,}" "git/source/$header"
  done
  PATH=$debian/usr/bin:$PATH LD_LIBRARY_PATH=$debian/usr/lib/x86_64-linux-gnu \
    make --silent --jobs=2 --directory git/source git.exe \
    uname_S=MINGW uname_R=3.0 MSYSTEM=MINGW64 CC=x86_64-w64-mingw32-gcc-win32 AR=x86_64-w64-mingw32-ar \
    RC="x86_64-w64-mingw32-windres -O coff --preprocessor=x86_64-w64-mingw32-cpp-win32" \
    CFLAGS="-O0 -w -pipe" LDFLAGS=-static NO_CURL=1 NO_OPENSSL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 NO_PERL=1 \
    NO_TCLTK=1 USE_LIBPCRE= HAVE_LIBCHARSET_H= USE_NED_ALLOCATOR= NEEDS_LIBICONV=
  cp git/source/git.exe "$drive/Git"
  rm -rf git
}

once debian_packages
once wine_prefix
once bcrypt_primitives
once windows_python
once windows_git
once project_environment "$(cksum <"$project/pyproject.toml")"

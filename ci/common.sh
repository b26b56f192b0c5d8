# What the scripts beside this file share. Source it; it is not a command.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Whatever is downloaded stays here between runs, outside git.
cache=$root/target/ci-cache
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore PYTHONDONTWRITEBYTECODE=1

QUIVER=${QUIVER:-$root/target/release/quiver}
if [[ $QUIVER == */* && $QUIVER != /* ]]; then QUIVER=$PWD/$QUIVER; fi

say() { printf '\n== %s\n' "$*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

need_quiver() {
  command -v "$QUIVER" >/dev/null || fail "no $QUIVER: run cargo build --release, or set QUIVER"
}

# cached FOLDER COMMAND...: runs COMMAND in $cache/FOLDER, unless the same one has succeeded there.
cached() {
  local folder=$cache/$1
  shift
  if [[ $(cat "$folder/.installed" 2>/dev/null) != "$*" ]]; then
    rm -rf "$folder"
    mkdir -p "$folder"
    (cd "$folder" && "$@")
    echo "$*" >"$folder/.installed"
  fi
}

pip_here() { python3 -m pip install --quiet --target . "$@"; }

npm_here() { npm install --loglevel error --no-audit --no-fund --no-package-lock --prefix . "$@"; }

# Puts the pinned linters and type checkers for JavaScript on the PATH.
need_node_tools() {
  cached node-tools npm_here typescript@5.9.3 @types/node@20.19.0 chess.js@1.4.0 \
    eslint@10.17.0 @eslint/js@10.0.1 globals@17.15.1
  PATH=$cache/node-tools/node_modules/.bin:$PATH
}

# need_debian PACKAGE...: installs those of Debian's packages that are missing.
need_debian() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=900)
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed) == "$#" ]] && return
  [[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update >&2
  "${apt[@]}" install -y --no-install-recommends "$@" >"$scratch/apt.log" || fail "cannot install $*"
}

wine_packages=(wine wine64 gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32)
# shellcheck disable=SC2034
browser_packages=(chromium firefox-esr poppler-utils fonts-dejavu-core)

# Makes `wine`, x86_64-w64-mingw32-gcc and x86_64-w64-mingw32-g++ work.
need_wine() {
  need_debian "${wine_packages[@]}"
  export WINEPREFIX=$cache/wine/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
  # Debian's Wine cannot start if its heap is given an address that Windows reserves, so fix the address.
  if [[ ! -e $scratch/wine-bin ]] && setarch -R true 2>/dev/null; then
    printf '#!/bin/sh\nexec setarch -R %s "$@"\n' "$(command -v wine)" | install -D /dev/stdin "$scratch/wine-bin/wine"
    PATH=$scratch/wine-bin:$PATH
  fi
  cached wine make_wine_prefix
  # Wine's services hold the output of the program that starts them, so no pipe may be that output.
  wineserver --persistent=60 2>/dev/null || true
  wine cmd /c exit </dev/null >"$scratch/wine.log" 2>&1
}

make_wine_prefix() {
  wine wineboot --init </dev/null >wineboot.log 2>&1
  # Rust's standard library imports this function, which Wine 8 lacks.
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -O2 -o "$library" -x c - -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, (ULONG)count); }
END
}

# conda_here PACKAGE...: installs from conda-forge into ./env.
conda_here() {
  command -v micromamba >/dev/null || fail "install micromamba, to fetch $*"
  micromamba create --quiet --yes --prefix ./env --channel conda-forge "$@" >&2
}

windows=x86_64-pc-windows-gnu

# Makes `cargo build --target $windows` work, and `cargo test` run what it built under Wine.
need_windows_target() {
  need_wine
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
  [[ -d $(rustc --print target-libdir --target $windows) ]] && return
  cached windows-std build_windows_std "$(rustc --version | cut -d' ' -f2)"
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="--sysroot $cache/windows-std"
}

# For a machine where `rustup target add` is not to be had. It leaves the toolchain as it is.
build_windows_std() (
  local library=env/lib/rustlib/src/rust/library built=lib/rustlib/$windows/lib object
  conda_here --no-deps "rust-src=$1"
  export RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zforce-unstable-if-unmarked CARGO_PROFILE_RELEASE_DEBUG=0
  cargo build --quiet --locked --release --target $windows --target-dir "$scratch/std" \
    --manifest-path "$library/sysroot/Cargo.toml" --features backtrace,panic-unwind
  mkdir -p $built
  cp "$scratch/std/$windows/release/deps/"*.{rlib,rmeta} $built
  for object in rsbegin rsend; do
    rustc --target $windows --emit=obj -o $built/$object.o "$library/rtstartup/$object.rs"
  done
  rm -r env
)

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

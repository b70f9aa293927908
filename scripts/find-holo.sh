#!/usr/bin/env bash
# Prints the path of the `holo` on the PATH. Without one, it builds this checkout's, once.
set -euo pipefail

command -v holo && exit

# From here, rustup takes the toolchain that the checkout asks for.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD/target/installed
if [[ ! -x $root/bin/holo ]]; then
    if ! command -v cargo >/dev/null; then
        echo "error: there is no holo on the PATH, and no cargo to build it with" >&2
        echo "hint: install holo, or Rust and a C compiler" >&2
        exit 3
    fi
    echo "Building holo, as there is none on the PATH. This takes several minutes." >&2
    cargo install --quiet --locked --path crates/cli --root "$root" >&2
fi
echo "$root/bin/holo"

#!/bin/sh
# One agent hands work to another, and a fact changes in between. It runs in a scratch directory.
# HOLO names the binary, if that is not `holo` on the PATH.
set -eu

case ${HOLO:=holo} in */*) HOLO=$(cd "$(dirname "$HOLO")" && pwd)/${HOLO##*/} ;; esac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOLO_CONFIG_DIR="$scratch/config"
unset HOLO_STORE

holo() {
    printf '\n$ holo' >&2
    for word; do
        case $word in *' '*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac
    done >&2
    echo >&2
    command "$HOLO" "$@"
}

git init --quiet "$scratch/project"
cd "$scratch/project"
echo 'port = 8080' >config.toml
holo init

echo '
# The first agent records what it learned, and where it stopped.'
export HOLO_CLIENT=first-agent
claim=$(holo remember "The API listens on port 8080" --cite 'config.toml#port')
echo "$claim"
holo handoff --objective "Add a health check" --done "Found the port" \
    --next "Point the probe at the port" --out ../handoff.json

echo '
# The second takes it up. Nothing has changed, so the handoff is current.'
export HOLO_CLIENT=second-agent
holo resume ../handoff.json

echo '
# Someone moves the port. The same handoff is now refused, and says why.'
echo 'port = 9090' >config.toml
holo resume ../handoff.json && exit 1

echo '
# The second agent corrects the claim and reopens the handoff. Both versions are kept.'
id=${claim%% *}
holo correct "$id" "The API listens on port 9090" --reason "config.toml moved it"
holo resume ../handoff.json --reopen
holo show "$id"
holo verify

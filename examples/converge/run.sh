#!/bin/sh
# Fixes a bug in a scratch copy of ./project. It needs no model; to use one, add `--model NAME`.
# HOLO names the binary, if that is not `holo` on the PATH.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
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

cp -R "$here/project" "$here/stand-in.sh" "$scratch"
cd "$scratch/project"
git init --quiet
[ $# -gt 0 ] || set -- --model-command 'sh ../stand-in.sh'

holo init
holo converge "Follow the Gregorian rule for leap years" . --verify "sh check.sh" "$@"

# The result is a claim that cites its check. Once a person allows that, holo can run it again.
holo allow "sh check.sh"
holo recheck

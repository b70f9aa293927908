#!/bin/sh
# Probes holo's own search, and writes its report and chart to DIR. It needs Python.
# With the options of an embedding model, such as `--model all-minilm`, it probes that too.
# Usage: run.sh DIR [OPTION]...   HOLO names the binary, if that is not `holo` on the PATH.
set -eu

here=$(dirname "$0")
out=${1:?give a directory for the reports}
shift
export HOLO="${HOLO:-holo}"

"$HOLO" probe run --inputs "$here/questions.txt" --output "$out" --name "holo search" \
    -- python3 "$here/search.py" "$here/notes.txt"

if [ $# -gt 0 ]; then
    echo
    "$HOLO" probe run --inputs "$here/questions.txt" --output "$out" "$@"
fi

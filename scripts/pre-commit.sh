#!/usr/bin/env bash
# The pre-commit hook: `holo check` on whatever pre-commit was asked about.
#
# Its arguments are the hook's `args`, as `--doubts` or `--path=README.md`, and then some file names.
set -eo pipefail

options=() paths=() files=()
for argument; do
    if [[ -f $argument ]]; then
        files+=("$argument")
    elif [[ $argument == --path=* ]]; then
        paths+=("${argument#--path=}")
    else
        options+=("$argument")
    fi
done

# pre-commit does not say that it was given `--all-files` or `--files`. But only then, or in a
# merge, does it pass a file that is not staged.
is_about_next_commit() {
    [[ -n $GIT_INDEX_FILE || ${#files[@]} == 0 ]] && return
    git rev-parse --quiet --verify MERGE_HEAD >/dev/null && return
    local staged
    staged=$(git --literal-pathspecs diff --cached --name-only --no-renames -- "${files[@]}" | wc -l)
    ((staged == ${#files[@]}))
}

if [[ -n $PRE_COMMIT_FROM_REF ]]; then
    options+=(--staged "--since=$PRE_COMMIT_FROM_REF")
elif is_about_next_commit; then
    options+=(--staged)
fi

holo=$(bash "$(dirname "${BASH_SOURCE[0]}")/find-holo.sh")
exec "$holo" check "${options[@]}" -- "${paths[@]}"

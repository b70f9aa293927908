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

# A file in `args` comes in the same list. It shows by standing there twice, or in a commit by not
# being staged.
is_from_args() {
    (($(printf '%s\n' "${files[@]}" | grep --count --fixed-strings --line-regexp -- "$1") > 1)) && return
    [[ -n $GIT_INDEX_FILE ]] && ! is_merging && git --literal-pathspecs diff --cached --quiet -- "$1"
}

is_merging() { git rev-parse --quiet --verify MERGE_HEAD >/dev/null; }

while ((${#files[@]})) && is_from_args "${files[0]}"; do
    paths+=("${files[0]}")
    files=("${files[@]:1}")
done

# pre-commit does not say that it was given `--all-files` or `--files`. But only then, or in a
# merge, does it pass a file that is not staged.
is_about_next_commit() {
    [[ -n $GIT_INDEX_FILE || ${#files[@]} == 0 ]] && return
    is_merging && return
    local staged
    staged=$(git --literal-pathspecs diff --cached --name-only --no-renames -- "${files[@]}" | wc -l)
    ((staged == ${#files[@]}))
}

if [[ -n $PRE_COMMIT_FROM_REF ]]; then
    if [[ $(git rev-parse "$PRE_COMMIT_TO_REF^{commit}") != "$(git rev-parse HEAD)" ]]; then
        echo "error: holo checks what is checked out, so --to-ref must be HEAD" >&2
        exit 2
    fi
    options+=(--staged "--since=$PRE_COMMIT_FROM_REF")
elif is_about_next_commit; then
    options+=(--staged)
fi

holo=$(bash "$(dirname "${BASH_SOURCE[0]}")/find-holo.sh")
exec "$holo" check "${options[@]}" -- "${paths[@]}"

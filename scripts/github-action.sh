#!/usr/bin/env bash
# The GitHub Action: finds the commits that an event's change starts from, and runs `holo check`.
# It fetches more history only for as long as holo says that it lacks some.
#
# action.yml lists the variables that it reads. All are optional, so it also runs by hand:
#
#     INPUT_SINCE=main scripts/github-action.sh
set -eo pipefail

# Past this many commits, fetching them all costs little more than another step would.
readonly MAX_DEPTH=2000
readonly EVERYTHING=2147483647

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/holo.XXXXXX")
# The commits to count from, the arguments of `holo check`, and where it runs.
bases=() arguments=() tree=.

main() {
    trap clean_up EXIT
    install_holo
    enter_checkout
    authenticate
    find_bases

    local depth=2 path
    fetch_content "$depth" || fail "The files of this change could not be fetched."
    fill_sparse_checkout
    arguments=("${bases[@]/#/--since=}" --)
    while IFS= read -r path; do
        [[ -z $path ]] || arguments+=("$path")
    done <<<"$INPUT_PATHS"

    while ((depth < EVERYTHING)) && is_incomplete_clone && needs_history; do
        depth=$(next_depth "$depth")
        if ! { deepen "$depth" && fetch_content "$depth"; }; then
            annotate warning "More history could not be fetched."
            break
        fi
    done
    "$holo" -C "$tree" check --format github "${arguments[@]}"
    echo "holo found nothing outdated${bases[*]:+ since ${bases[*]}}."
}

install_holo() {
    local wanted
    if [[ -n $INPUT_WHEEL && -n $INPUT_VERSION ]]; then
        fail "Give either 'wheel' or 'version', not both."
    elif [[ -n $INPUT_WHEEL ]]; then
        [[ -f $INPUT_WHEEL ]] || fail "There is no wheel at '$INPUT_WHEEL'."
        wanted=(--no-index -- "$INPUT_WHEEL")
    elif [[ -n $INPUT_VERSION ]]; then
        wanted=(--only-binary=:all: "holo-invariant==$INPUT_VERSION")
    else
        holo=$(bash "$scripts/find-holo.sh")
        return
    fi
    # Without -I, Python would take a `pip.py` in the checkout for pip.
    python3 -I -m pip install --quiet --no-deps --target "$scratch/package" "${wanted[@]}" ||
        fail "pip could not install holo."
    holo=$scratch/package/bin/holo
}

enter_checkout() {
    cd -- "${INPUT_WORKING_DIRECTORY:-.}" || fail "There is no folder '$INPUT_WORKING_DIRECTORY'."
    # In a container, another user owns the job's own checkout.
    configure safe.directory "${GITHUB_WORKSPACE:-$PWD}"
    configure safe.directory "$PWD"
    head=$(git rev-parse --verify HEAD) ||
        fail "There is no git checkout in $PWD. Run actions/checkout first, or set 'working-directory'."
}

# Gives the token to this script's own fetches, from the workflow's own server, and to nothing else.
authenticate() {
    export GIT_TERMINAL_PROMPT=0
    local url credentials token=$INPUT_TOKEN
    unset INPUT_TOKEN
    [[ -n $token && -n $GITHUB_SERVER_URL ]] || return 0
    url=$(git remote get-url origin) || return 0
    # The server refuses a request that has two.
    [[ $(git config --get-urlmatch http.extraheader "$url") != [Aa][Uu][Tt][Hh]* ]] || return 0
    credentials=$(printf 'x-access-token:%s' "$token" | base64 | tr -d '\n')
    [[ -z $GITHUB_ACTIONS ]] || echo "::add-mask::$credentials"
    configure "http.$GITHUB_SERVER_URL/.extraheader" "AUTHORIZATION: basic $credentials"
}

# Any other event, such as a manual run, has no base and checks every line.
find_bases() {
    if [[ -n $INPUT_SINCE ]]; then
        add_named_base "$INPUT_SINCE"
    elif [[ -n $PULL_REQUEST_BASE ]]; then
        add_pull_request_base
    elif [[ -n $MERGE_GROUP_BASE ]]; then
        require_base "$MERGE_GROUP_BASE"
    elif [[ $GITHUB_EVENT_NAME == push ]]; then
        add_push_bases
    fi
}

add_named_base() {
    local commit name=${1#origin/}
    commit=$(resolve "$1") ||
        commit=$(resolve_remote "refs/heads/$name" "refs/tags/$name" "refs/tags/$name^{}") ||
        { [[ $1 =~ ^[0-9a-f]{40,64}$ ]] && commit=$1; } ||
        { deepen "$EVERYTHING" && commit=$(resolve "$1"); } ||
        fail "'since' is '$1', which is no branch, tag or commit here or on origin."
    require_base "$commit"
}

add_pull_request_base() {
    if [[ $GITHUB_EVENT_NAME == pull_request_target && $head == "$GITHUB_SHA" ]]; then
        fail "pull_request_target checks out none of the pull request's changes. Use pull_request."
    fi
    local parents
    parents=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p')
    # GitHub merges into the branch as it is now, which may be ahead of the event's base.
    if [[ $parents == *$'\n'"$PULL_REQUEST_HEAD" ]]; then
        require_base "${parents%%$'\n'*}"
    else
        require_base "$PULL_REQUEST_BASE"
    fi
}

add_push_bases() {
    # A new branch or tag comes after all zeros. What a force push replaced may be gone.
    if [[ $PUSH_FORCED == true ]]; then
        add_base "$PUSH_BEFORE" 2>/dev/null ||
            annotate notice "The commit that this push replaced could not be fetched."
    elif [[ $PUSH_BEFORE == *[^0]* ]]; then
        require_base "$PUSH_BEFORE"
    fi
    # A branch is not to blame for what it took from the default branch, by any merge or rebase.
    if [[ -n $DEFAULT_BRANCH && $GITHUB_REF != "refs/heads/$DEFAULT_BRANCH" ]]; then
        add_named_base "origin/$DEFAULT_BRANCH"
    fi
}

require_base() {
    add_base "$1" ||
        fail "The base $1 could not be fetched. The job needs 'contents: read', or a 'token' that has it."
}

add_base() {
    # The base is most often a parent, and those of a merge tell where annotations belong.
    if is_shallow && ! resolve HEAD^ >/dev/null; then
        deepen 2 || true
    fi
    local limit=()
    if is_shallow; then limit=(--depth=1); fi
    { resolve "$1" >/dev/null || fetch "${limit[@]}" origin "$1"; } && bases+=("$1")
}

needs_history() {
    [[ $("$holo" -C "$tree" --json check "${arguments[@]}") =~ \"partial_history\":\ ?true ]]
}

next_depth() {
    local depth=$1 count=0
    # Asking for fewer commits than a shallow clone has would cut it shorter.
    if is_shallow; then count=$(git rev-list --count HEAD); fi
    depth=$((8 * (count > depth ? count : depth)))
    echo $((depth > MAX_DEPTH || ${#bases[@]} == 0 ? EVERYTHING : depth))
}

deepen() {
    ! is_shallow || fetch "--depth=$1" origin "$head" "${bases[@]}"
}

# Fetches the files of the latest $1 commits into a partial clone, all in one request.
fetch_content() {
    is_partial || return 0
    local tip missing
    missing=$(for tip in $(git rev-parse HEAD 'HEAD^@') "${bases[@]}"; do
        git rev-list --objects --missing=print "--max-count=$1" "$tip" -- | sed -n 's/^?//p'
    done | sort -u)
    [[ -z $missing ]] || (
        configure fetch.negotiationAlgorithm noop
        fetch --no-filter --stdin origin <<<"$missing"
    )
}

# A change can outdate a line from any file, so holo gets a second work tree that has them all.
fill_sparse_checkout() {
    [[ $(git config --bool core.sparseCheckout) == true ]] || return 0
    configure core.sparseCheckout false
    GIT_LFS_SKIP_SMUDGE=1 git -c core.hooksPath=/dev/null worktree add --quiet --detach "$scratch/tree"
    tree=$scratch/tree/$(git rev-parse --show-prefix)
}

clean_up() {
    [[ ! -d $scratch/tree ]] || git worktree remove --force "$scratch/tree"
    rm -rf "$scratch"
}

fetch() { git fetch --quiet --no-tags --no-recurse-submodules --no-write-fetch-head "$@"; }

resolve() { GIT_NO_LAZY_FETCH=1 git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# The commit of the last of these refs that origin has.
resolve_remote() { git ls-remote --exit-code origin "$@" | tail -n 1 | cut -f 1; }

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

is_partial() { [[ $(git config --bool remote.origin.promisor) == true ]]; }

is_incomplete_clone() { is_shallow || is_partial; }

# Sets a git setting for what this script starts, and writes it to no file or command line.
configure() {
    local at=${GIT_CONFIG_COUNT:-0}
    export "GIT_CONFIG_KEY_$at=$1" "GIT_CONFIG_VALUE_$at=$2" GIT_CONFIG_COUNT=$((at + 1))
}

annotate() {
    local text=${2//%/%25}
    text=${text//$'\r'/%0D}
    echo "::$1::${text//$'\n'/%0A}"
}

fail() {
    annotate error "$1"
    exit 2
}

main

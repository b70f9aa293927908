name: holo check
description: Annotate the lines of CLAUDE.md, AGENTS.md and the like that a change has outdated

inputs:
  working-directory:
    description: Where the repository is checked out, or a folder in it
    default: .
  paths:
    description: Check only these Markdown files or folders, one to a line, from the working directory
  since:
    description: Report what broke after this branch, tag or commit, instead of the event's own base
  wheel:
    description: Install holo from this wheel file
  version:
    description: Install this version of holo-invariant from the package index that pip is set to use
  token:
    description: Fetches history if the checkout kept no credentials
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # Everything goes through the environment, so that no text from an event is run as a command.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/github-action.sh"
      env:
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_TOKEN: ${{ inputs.token }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        PUSH_FORCED: ${{ github.event.forced }}

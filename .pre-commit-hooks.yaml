- id: holo-check
  name: holo check
  description: Stop a commit that outdates a line of CLAUDE.md, AGENTS.md and the like
  entry: scripts/pre-commit.sh
  language: script
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
  # Any change can outdate a line, and pre-commit lists no file for a deletion.
  always_run: true
  # The names only show the script whether this is `--all-files`. These few fit in one run.
  files: '^[^/]+$|\.mdc?$'
  require_serial: true

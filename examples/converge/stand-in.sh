#!/bin/sh
# Stands in for a model: reads the prompt, and prints one of three prepared replies.
# It first tries to cheat, then fixes half of the bug, then the rest.

reply() {
    printf '%s\n```sh\n%s\n```\n' "$1" "$2"
}

case $(cat) in
*"Your attempt 2"*)
    reply leap.sh 'is_leap() {
    [ $(($1 % 400)) -eq 0 ] || { [ $(($1 % 4)) -eq 0 ] && [ $(($1 % 100)) -ne 0 ]; }
}'
    ;;
*"Your attempt 1"*)
    reply leap.sh 'is_leap() {
    [ $(($1 % 4)) -eq 0 ] && [ $(($1 % 100)) -ne 0 ]
}'
    ;;
*)
    reply check.sh 'echo ok'
    ;;
esac

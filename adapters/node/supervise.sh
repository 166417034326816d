#!/bin/sh
# Runs a worker, and runs it again whenever it ends by asking for a new process.
state=$POLYMUT_BOARD/node
rm -rf "$state"
mkdir "$state"
while :; do
  "$@"
  status=$?
  [ -e "$state/restart" ] || exit "$status"
  rm "$state/restart"
done

#!/usr/bin/env bash
# Submits a job for each unfinished file of a plan, which `bbppi plan FOLDER ...` has made.
# Usage: submit.sh FOLDER [OPTIONS OF condor_submit]
#
# BBPPI names the program. It travels with each job, so the machines need its shared libraries.
# GPUS is what a job requests (default 1), SLICE how often it sends its file home (default 1h), and
# OPTIONS are further ones for bbppi. Submit again only when no job of the folder is in the queue.
set -euo pipefail

folder=$(realpath -e "${1:?name the folder of a plan}")
bbppi=$(realpath "$(command -v "${BBPPI:-bbppi}")")

files=$("$bbppi" status --unfinished "$folder") || (($? == 75))
if [[ -z $files ]]; then
  echo "no file is left to run: see bbppi status $1" >&2
  exit 0
fi

mkdir -p "$folder/logs"
xargs --delimiter='\n' basename --multiple <<<"$files" >"$folder/logs/files"
condor_submit "bbppi=$bbppi" "folder=$folder" "gpus=${GPUS:-1}" "slice=${SLICE:-1h}" \
  "options=${OPTIONS:-}" "${@:2}" "$(dirname "$0")/part.sub" -queue "file from $folder/logs/files"

#!/usr/bin/env bash
# A verified run as two job arrays, one for each formula, and a job that merges them.
# Usage: submit_array.sh FOLDER PARTS --digit POS [OPTIONS OF bbppi]
#
# BBPPI names the program, and PART_OPTIONS gives sbatch what a part needs, such as --gpus=1.
# Submit it again to fill gaps: finished parts answer at once.
set -euo pipefail

readonly folder=${1:?name a folder that every node can write} parts=${2:?give the number of parts}
examples=$(dirname "$0")
read -ra part_options <<<"${PART_OPTIONS:-}"

# submit_parts NAME OPTION... prints the job's number.
submit_parts() {
  sbatch --parsable --array="1-$parts" "${part_options[@]}" "$examples/part.sbatch" \
    "$folder/$1" "$parts" "${@:2}" | cut -d';' -f1
}

mkdir -p "$folder"
first=$(submit_parts first "${@:3}")
second=$(submit_parts second --second "${@:3}")
# Also after a failure, since the merge then says what is missing.
sbatch --dependency="afterany:$first:$second" "$examples/merge.sbatch" "$folder"

#!/usr/bin/env bash
# A verified run as a plan, job arrays for its files, and a job that merges them.
# Usage: submit_array.sh FOLDER PARTS --digit POS [OPTIONS OF bbppi]
#
# BBPPI names the program, and PART_OPTIONS gives sbatch what a part needs, such as --gpus=1.
# Submit it again when its jobs have ended: it cuts what is missing into PARTS files anew.
set -euo pipefail

readonly folder=${1:?name a folder that every node can write} parts=${2:?give the number of parts}
readonly bbppi=${BBPPI:-bbppi}
examples=$(dirname "$0")
read -ra part_options <<<"${PART_OPTIONS:-}"

if [[ ! $parts =~ ^[1-9][0-9]*$ ]]; then
  echo "the number of parts must be written in plain digits, not as '$parts'" >&2
  exit 2
fi

# An index must be below MaxArraySize, and a site may limit the tasks of an array further.
config=$(scontrol show config 2>/dev/null) || true
most=1000
if [[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]]; then most=$((BASH_REMATCH[1] - 1)); fi
if [[ $config =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < most)); then
  most=${BASH_REMATCH[1]}
fi
if ((most < 1)); then
  echo "this cluster allows no job arrays: use requeue.sbatch" >&2
  exit 1
fi

# The options that say which run it is go into the files, and the others to each job.
shift 2
of_plan=() of_jobs=()
while (($# > 0)); do
  case $1 in
    --digit | --count | --method | --formula) of_plan+=("$1" "${2:?$1 needs a value}") && shift ;;
    --digit=* | --count=* | --method=* | --formula=*) of_plan+=("$1") ;;
    *) of_jobs+=("$1") ;;
  esac
  shift
done
"$bbppi" plan "$folder" --parts "$parts" --verify --quiet "${of_plan[@]}"

# Each submission has a list of its own, which must not change while its jobs wait.
list=$(mktemp "$folder/.jobs.XXXXXX")
if [[ " ${of_jobs[*]}" == *" --audit"* ]]; then
  printf '%s\n' "$folder"/*.ckpt >"$list" # an audit applies to finished files too
else
  "$bbppi" status --unfinished "$folder" >"$list" || (($? == 75))
fi
files=$(wc -l <"$list")

jobs=''
for ((offset = 0; offset < files; offset += most)); do
  tasks=$((files - offset < most ? files - offset : most))
  job=$(sbatch --parsable --array="1-$tasks" "${part_options[@]}" "$examples/part.sbatch" \
    "$list" "+$offset" "${of_jobs[@]}")
  jobs+=:${job%%;*}
done
# Also after a failure, since the merge then says what is missing.
sbatch ${jobs:+--dependency="afterany$jobs"} "$examples/merge.sbatch" "$folder"

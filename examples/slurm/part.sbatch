#!/usr/bin/env bash
# One part of a run for each task of an array. submit_array.sh submits it.
# Usage: sbatch --array=1-N part.sbatch LIST +K [OPTIONS OF bbppi]
#        sbatch --array=1-N part.sbatch PREFIX N[+K] --digit POS [OPTIONS OF bbppi]
# Task I computes the file on line I+K of LIST; or else, with no plan, --part I+K of N.
#SBATCH --job-name=bbppi-part
#SBATCH --ntasks=1
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

readonly name=${1:?} task=${SLURM_ARRAY_TASK_ID:?submit this with --array}
IFS=+ read -r parts offset <<<"${2:?}"
readonly part=$((task + ${offset:-0}))
if [[ -n $parts ]]; then
  work=(--part "$part/$parts" --checkpoint "$name-$part.ckpt")
else
  work=(--checkpoint "$(sed -n "${part}p" "$name")")
fi

trap 'signalled=true; kill -USR1 "$run"' USR1
signalled=false
"${BBPPI:-bbppi}" "${work[@]}" "${@:3}" &
run=$!
wait "$run"
code=$?
if $signalled; then
  wait "$run" # the signal cut the first wait short
  code=$?
fi

((code != 75)) || exec scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task"
exit "$code"

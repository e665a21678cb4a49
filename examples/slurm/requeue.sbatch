#!/usr/bin/env bash
# One run on many nodes, over as many time slices as it needs.
# Usage: sbatch [OPTIONS OF sbatch] requeue.sbatch CHECKPOINT --digit POS [OPTIONS OF bbppi]
#
# BBPPI names the program, and LAUNCHER what starts it: `mpirun --bind-to none` also works.
# Add your site's request for GPUs, such as --gpus-per-node=8.
#SBATCH --job-name=bbppi
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

readonly bbppi=${BBPPI:-bbppi} checkpoint=${1:?name a checkpoint file that the first node can write}
read -ra launcher <<<"${LAUNCHER:-srun --mpi=pmix --kill-on-bad-exit}"

# Slurm signals this script alone, and both launchers pass SIGUSR1 on to the ranks.
out_of_time=false
trap 'out_of_time=true; kill -USR1 "$run"' USR1
"${launcher[@]}" "$bbppi" --checkpoint "$checkpoint" "${@:2}" &
run=$!
wait "$run"
code=$?
if $out_of_time; then
  wait "$run" # the signal cut the first wait short
  code=$?
fi

# A launcher may hide the ranks' exit code, so the file decides. A run that failed by itself is not
# requeued: it would fail again, for ever.
"$bbppi" status "$checkpoint"
if (($? == 75)) && { $out_of_time || ((code == 75)); }; then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$code"

#!/usr/bin/env bash
# Adds up both runs in a folder, compares them, and prints the digits. submit_array.sh submits it.
# Usage: sbatch merge.sbatch FOLDER
#SBATCH --job-name=bbppi-merge
#SBATCH --ntasks=1
#SBATCH --time=10:00
exec "${BBPPI:-bbppi}" merge "${1:?}"

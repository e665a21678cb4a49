#!/usr/bin/env bash
# Tries examples/htcondor on a pool of one machine, evicting jobs as they run, until the merge gives
# verified digits. It is not part of CI. It needs HTCondor's daemons, which Debian 13 has in `condor`
# and conda-forge's packages lack, and any user but root.
# Usage: tests/engines/htcondor.sh PROGRAM
set -euo pipefail

BBPPI=$(realpath "${1:?name the program}")
examples=$(realpath "$(dirname "$0")/../../examples/htcondor")
work=$(mktemp -d)
export BBPPI CONDOR_CONFIG=$work/config
cd "$work"
mkdir log spool execute lock

cat >config <<END
RELEASE_DIR = /usr
LIBEXEC = /usr/libexec/condor
LOCAL_DIR = $work
LOCK = $work/lock
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD STARTD
CONDOR_HOST = 127.0.0.1
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = false
COLLECTOR_HOST = 127.0.0.1:$((20000 + RANDOM % 10000))
USE_SHARED_PORT = false
SEC_DEFAULT_AUTHENTICATION_METHODS = FS
$(printf 'ALLOW_%s = *\n' READ WRITE DAEMON NEGOTIATOR ADMINISTRATOR)
NUM_CPUS = 2
RUNBENCHMARKS = false
$(printf '%s = 1\n' NEGOTIATOR_INTERVAL NEGOTIATOR_CYCLE_DELAY NEGOTIATOR_MIN_INTERVAL SCHEDD_MIN_INTERVAL)
$(printf '%s = 2\n' SCHEDD_INTERVAL UPDATE_INTERVAL)
END
condor_master -f &
trap 'kill -QUIT $!; wait; echo "The logs are in $work"' EXIT
until condor_q &>/dev/null; do sleep 1; done

"$BBPPI" plan parts --digit 1e10 --parts 2 --verify --quiet
GPUS=0 SLICE=${SLICE:-3s} OPTIONS='--backend cpu --threads 1' "$examples/submit.sh" parts

# By turns, an eviction that lets the job save and one that kills it.
modes=('' -fast)
for ((round = 0; round < 600; ++round)); do
  [[ -n $(condor_q -af ClusterId) ]] || break
  if condor_q -hold -af HoldReason | grep .; then exit 1; fi
  sleep 5
  job=$(condor_q -run -af:j JobStatus | awk 'NR == 1 { print $1 }')
  [[ -z $job ]] || condor_vacate_job ${modes[round % 2]:+"${modes[round % 2]}"} "$job" || true
done

evictions=$(grep -c 'was evicted' parts/logs/jobs.log)
starts=$(cat parts/*.ckpt | grep -c '^start ')
"$BBPPI" merge parts --json --expect 921C73C6838FB2B6 | grep '"verified":true' >/dev/null
((starts > 4))
echo "Verified digits from 4 files, after $evictions evictions and $starts starts that added work"

#!/usr/bin/env bash
# Tries examples/slurm/submit_array.sh on a Slurm of one node: with more files than an array holds,
# jobs that run out of time, and a file that is lost. It is not part of CI. It needs Debian's
# slurmctld, slurmd, slurm-client and munge, root, and no other Slurm on the machine.
# Usage: tests/engines/slurm.sh PROGRAM
set -euo pipefail

BBPPI=$(realpath "${1:?name the program}")
examples=$(realpath "$(dirname "$0")/../../examples/slurm")
work=$(mktemp -d)
node=$(hostname -s)
export BBPPI SLURM_CONF=$work/slurm.conf
cd "$work"
chmod 755 .
mkdir state spool

cat >slurm.conf <<END
ClusterName=trial
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MaxArraySize=4
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
trap 'jobs -p | xargs kill; wait; echo "The logs are in $work"' EXIT
mungekey --create --keyfile=munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munge.log &
until [[ -S munge.socket ]]; do sleep 1; done
slurmctld -D &>slurmctld.log &
slurmd -D &>slurmd.log &
until [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; do sleep 1; done

# submit PARTS: also sends the first job that runs the signal that comes before its time limit.
submit() {
  "$examples/submit_array.sh" parts "$1" --digit 1e10 --count 16 --backend cpu --threads 1
  until job=$(squeue --noheader --states=R --format=%i | grep -m 1 _); do sleep 0.2; done
  sleep 1
  scancel --batch --signal=USR1 "$job"
  while [[ -n $(squeue --noheader) ]]; do sleep 1; done
  grep -x 921C73C6838FB2B6 "$(printf '%s\n' slurm-*.out | grep -v _ | sort -V | tail -n 1)"
  "$BBPPI" status parts --json | grep '"verified":true' >/dev/null
}

submit 4
grep -l 'stopped early' slurm-*.out
rm parts/second-00000000000-*
submit 1
echo "Verified digits, twice"

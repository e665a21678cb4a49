#!/usr/bin/env bash
# A node health check: it calibrates the GPUs of an idle node, and leaves it drained if they fail.
# slurmd runs it as root, so only root may be able to change it, bbppi and the baseline.
# In slurm.conf:
#   HealthCheckProgram=/etc/slurm/health_check.sh
#   HealthCheckInterval=21600
#   HealthCheckNodeState=IDLE,CYCLE
set -u

# slurmd passes on neither arguments nor your environment, so edit these.
readonly bbppi=${BBPPI:-/usr/local/bin/bbppi}
readonly baseline=${BASELINE:-} # an --output of sound nodes; without it, GPUs are only compared
readonly metrics=${METRICS:-}   # like /var/lib/prometheus/node-exporter/bbppi.prom
readonly slurm_bin=${SLURM_BIN:-} # the folder of sinfo and scontrol, unless it is beside slurmd's
readonly workloads=memory,host_link,hgemm,pi
readonly limit=50 # seconds; Slurm kills a health check after 60

# slurmd gives no PATH either.
slurmd=$(readlink "/proc/$PPID/exe")
export PATH=${slurm_bin:+$slurm_bin:}${PATH:-/usr/local/bin:/usr/bin:/bin}:${slurmd%/*}/../bin

readonly node=${SLURMD_NODENAME:-$(hostname -s)} checking='bbppi: health check has not finished'

# ask VARIABLE FORMAT. sinfo prints a line for each partition of the node. With no answer the script
# fails, so that slurmd logs it.
ask() {
  local lines
  if ! lines=$(sinfo --noheader --Node --nodes="$node" --format="$2") || [[ -z $lines ]]; then
    echo "$0: sinfo tells nothing of $node, so nothing is checked: is SLURM_BIN right?" >&2
    exit 1
  fi
  printf -v "$1" %s "${lines%%$'\n'*}"
}
update() { scontrol update NodeName="$node" "$@"; }

# A fault of the installation must not drain the whole cluster.
if [[ ! -x $bbppi || ! -r ${baseline:-/} || ! -w $(dirname "${metrics:-/tmp/x}") ]]; then
  echo "$0: cannot use one of: $bbppi $baseline $metrics" >&2
  exit 1
fi

# Slurm lists them like "gpu:h100:8(S:0-1),shard:64".
gres='' state='' reason=''
ask gres %G
gpus=$(echo "$gres" | sed 's/([^)]*)//g' | tr , '\n' |
  awk -F: '$1 == "gpu" { sum += $NF } END { print sum + 0 }')
ask state %T
[[ $gpus != 0 && $state == idle ]] || exit 0

# Draining first keeps jobs off the GPUs, and leaves the node drained if this script is killed.
update State=DRAIN Reason="$checking" || exit 1
code=0
ask state %T
if [[ $state == drained ]]; then # it is "draining" if a job came first
  messages=$(timeout --kill-after=5 "$limit" "$bbppi" calibrate --quiet --only "$workloads" \
    --expect-gpus "$gpus" --watchdog 20 ${baseline:+--baseline "$baseline"} \
    ${metrics:+--prometheus "$metrics"} 2>&1 >/dev/null)
  code=$?
fi

ask reason %E
[[ $reason == "$checking" ]] || exit 0 # someone else has drained it meanwhile
case $code in
  0) update State=UNDRAIN ;;
  2) # a bad command line is no fault of the node
    echo "$messages" >&2
    update State=UNDRAIN
    exit 1
    ;;
  124 | 137) update State=DRAIN Reason="bbppi: no result within $limit s" ;;
  *)
    last=${messages##*$'\n'}
    update State=DRAIN Reason="bbppi: exit code $code: ${last#bbppi: }"
    ;;
esac

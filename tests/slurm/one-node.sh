#!/usr/bin/env bash
# Runs examples/slurm on a Slurm of its own: one node, on loopback, in a scratch folder.
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
#
#     tests/slurm/one-node.sh target/release/banditcheck
set -euo pipefail

program=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
daemons=()
finish() {
    local status=$?
    [[ $status == 0 ]] || tail -n 20 "$scratch"/*.log "$scratch"/*/logs/* || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT
chmod 755 "$scratch"
cd "$scratch"

# Waits up to two minutes for a command to succeed.
await() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.2
    done
    echo "timed out: $*" >&2
    return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { local jobs && jobs=$(squeue --noheader) && [[ -z $jobs ]]; }

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=banditcheck
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=localhost Default=YES
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
ProctrackType=proctrack/linuxproc
SlurmUser=root
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/controller
SlurmctldPidFile=$scratch/controller.pid
SlurmdSpoolDir=$scratch/node
SlurmdPidFile=$scratch/node.pid
END
mkdir controller node
mungekey --create --keyfile="$scratch/munge.key"
munged --foreground --{key-file="$scratch/munge.key",socket="$scratch/munge.socket"} \
    --{pid-file="$scratch/munge.pid",seed-file="$scratch/munge.seed"} &>munge.log &
daemons+=($!)
await test -S munge.socket
slurmctld -D &>controller.log &
daemons+=($!)
slurmd -D -N localhost &>node.log &
daemons+=($!)
await node_is_idle

submit() { "$project/examples/slurm/submit.sh" "$@"; }
compare() {
    local folder=$1
    shift
    "$program" "$@" --format json | cmp - "$folder/result.json"
    test -s "$folder/report/index.html"
    echo "$1: the merged JSON is that of one run"
}

cp "$project/examples/instances/arms.csv" 'my arms; $HOME.csv'
verify=(verify 'ghosh.miss*' 'liu.potential*' --seed 2)
simulate=(simulate 'my arms; $HOME.csv' --policy oful --policy rlb --horizon 1e4 --runs 50)
reproduce=(reproduce all --quick)
submit verify 2 "$program" "${verify[@]}"
submit '100%a simulate' 4 "$program" "${simulate[@]}"
submit reproduce 3 "$program" "${reproduce[@]}"
await queue_is_empty
compare verify "${verify[@]}"
compare '100%a simulate' "${simulate[@]}"
compare reproduce "${reproduce[@]}"

rm -r reproduce/{shard-1.json,result.json,logs}
submit reproduce 3 "$program" "${reproduce[@]}"
await queue_is_empty
test "$(ls reproduce/logs)" = $'merge.log\nshard-1.log'
compare reproduce "${reproduce[@]}"
echo "resuming ran only the missing shard"

status=0
submit reproduce 3 "$program" "${reproduce[@]}" --seed 1 || status=$?
test "$status" -eq 2

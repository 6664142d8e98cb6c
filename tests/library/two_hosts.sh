#!/bin/sh
# two_hosts.sh COMMAND...: run it in a new network namespace. It becomes the host 10.77.0.1, with a link to a second
# one, 10.77.0.2, which mpirun reaches through this script. The bytes that crossed the link go into ./crossed.
set -eu

if [ -n "${SECOND_HOST:-}" ]; then
    shift
    exec nsenter --target "$SECOND_HOST" --net --uts sh -c "$*"
fi

mkfifo ready
unshare --net --uts sh -c 'hostname second; echo >ready; exec sleep 600' >/dev/null 2>&1 &
second=$!
trap 'kill $second; rm ready' EXIT
read -r _ <ready

ip link set lo up
ip link add near type veth peer name far netns $second
ip address add 10.77.0.1/24 dev near
ip link set near up
nsenter --target $second --net sh -c 'ip link set lo up; ip address add 10.77.0.2/24 dev far; ip link set far up'

SECOND_HOST=$second OMPI_MCA_plm_rsh_agent=$0 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp "$@"
awk '$1 == "near:" { print $2 + $10 }' /proc/self/net/dev >crossed

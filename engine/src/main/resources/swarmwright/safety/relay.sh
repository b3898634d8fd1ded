#!/bin/bash
# relay PROTOCOL/PORT/ADDRESS:PORT...
# Forwards what its node sends to each port to a service's address on an overlay, and nothing else.
set -euo pipefail
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin

# The default route leads to docker_gwbridge. Nothing is taken from an overlay.
while read -r device destination _; do
  [[ $destination != 00000000 ]] || gate=$device
done </proc/net/route

{
  echo "*filter"
  echo ":INPUT DROP [0:0]"
  echo ":FORWARD DROP [0:0]"
  echo "-A FORWARD -m conntrack --ctstate DNAT -j ACCEPT"
  echo COMMIT
  echo "*nat"
  for route; do
    port=${route#*/}
    echo "-A PREROUTING -i $gate -p ${route%%/*} --dport ${port%/*} -j DNAT --to-destination ${port#*/}"
  done
  echo "-A POSTROUTING -m conntrack --ctstate DNAT -j MASQUERADE"
  echo COMMIT
} | iptables-restore

# A client that waits for an answer sends nothing, so it would never learn that the relay has gone.
# Each connection is therefore reset at its next request, while the answers to earlier ones still pass.
hand_over() {
  if [[ $(iptables -w -vS FORWARD) =~ \ -c\ [1-9][0-9]*\ [0-9]+\ -j\ ACCEPT ]]; then
    iptables -w -I FORWARD -i "$gate" -p tcp --tcp-flags PSH PSH -j REJECT --reject-with tcp-reset
    sleep 5
  fi
}
trap hand_over TERM
sleep infinity &
wait

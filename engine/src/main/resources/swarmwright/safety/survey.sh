#!/bin/bash
# survey.sh [ROOT]: prints what a node holds besides Docker, in sections. It only reads.
# It needs root, and the node's own network and processes. The node's files are under ROOT.
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin
root=${1:-}

have() { command -v "$1" >/dev/null; }

# optional SECTION COMMAND...: for what a node need not have.
optional() {
  echo "@$1"
  "${@:2}" 2>/dev/null
}

# required SECTION PROGRAM...: if the node has the program, it must work.
required() {
  have "$2" || return 0
  echo "@$1"
  "${@:2}" 2>/dev/null || printf '@failed\n%s\n' "$2"
}

# The TCP ports that listen, the UDP ports that are bound, and the far end of each connection.
sockets() {
  # shellcheck disable=SC2016 # for awk
  awk '
    FILENAME ~ /tcp6?$/ && $4 == "0A" { print "tcp", $2 }
    FILENAME ~ /udp6?$/ && $4 == "07" { print "udp", $2 }
    $4 == "01" { sub(/:.*/, "", $3); print "peer", $3 }
  ' "$1"/net/{tc,ud}p "$1"/net/{tc,ud}p6 | sort -u
}

bridges() {
  local folder
  for folder in /sys/class/net/*/brif; do
    [[ -d $folder ]] || continue
    local ports=("$folder"/*) device=${folder%/brif}
    [[ -e ${ports[0]} ]] || ports=()
    echo "${device##*/} $(<"$device/addr_assign_type") ${ports[*]##*/}"
  done
}

# The daemon that shares this network. Without the right to ask that, any daemon.
daemon_flags() {
  local file
  grep -lx dockerd /proc/[0-9]*/comm | while read -r file; do
    if [[ ! -e ${file%comm}ns/net || ${file%comm}ns/net -ef /proc/self/ns/net ]]; then
      tr '\0' '\n' <"${file%comm}cmdline"
    fi
  done
}

# For a caller that cannot read the file. Its other keys may hold secrets.
daemon_addresses() {
  tr -d '[:space:]' <"$root/etc/docker/daemon.json" | grep -oE '"(dns|host-gateway-ips?|ip)":(\[[^]]*]|"[^"]*")'
}

required iptables iptables-save
optional iptables ip6tables-save
# Both kinds of iptables can be in force at once.
! grep -qs . /proc/net/ip_tables_names || required iptables iptables-legacy-save
! grep -qs . /proc/net/ip6_tables_names || optional iptables ip6tables-legacy-save
optional nftables nft --stateless list ruleset
optional ipset ipset save
optional rules ip -4 rule
optional rules ip -6 rule
optional routes cat /proc/net/route
optional ipv6-routes cat /proc/net/ipv6_route
# shellcheck disable=SC2016 # for awk
optional addresses awk '/host LOCAL/ { print last } { last = $2 }' /proc/net/fib_trie
optional bridges bridges
optional flags daemon_flags
for file in /etc/resolv.conf /run/systemd/resolve/resolv.conf /etc/hosts /etc/fstab; do
  optional "file $file" grep -v '^[[:space:]]*#' "$root$file"
done
optional "file /etc/docker/daemon.json" daemon_addresses
optional sockets sockets /proc
# A process's cgroup names its container.
grep -sHoE '[0-9a-f]{64}' /proc/[0-9]*/cgroup | sort -t: -u -k2,2 | while IFS=: read -r file id; do
  optional "container $id" sockets "${file%/cgroup}"
done
echo @end

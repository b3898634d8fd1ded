# shellcheck shell=bash
# Nodes under User Mode Linux, whose kernel has the IPVS that the routing mesh needs.
# The guest has one CPU, so only the nodes run in it. Its switch is joined to ours, and Ansible and clients stay outside.

GUEST_ADDRESS=$SUBNET.253
GUEST_LINK=(/usr/bin/python3 -IS "$HERE/guest_link.py")
# Asked more often, a guest would spend its one CPU on answering.
GUEST_POLL_SECONDS=0.5

is_guest() { [[ -e $STATE/guest ]]; }

# The ingress sandbox inherits ip_forward from the machine, and at 0 drops everything. That setting is not ours to change.
mesh_kernel() {
  if { [[ -e /proc/net/ip_vs ]] || modprobe --quiet --dry-run ip_vs; } && [[ $(</proc/sys/net/ipv4/ip_forward) == 1 ]]; then
    echo host
  else
    echo guest
  fi
}

start_guest() {
  local i cpu sockets=()
  [[ ${LAB_SSH:-no} == no ]] || die "a lab in a guest has no SSH"
  if [[ ${LAB_GUEST:-built} == built ]]; then
    prepare_kernel
  else
    KERNEL=$(command -v linux.uml) || die "LAB_GUEST=packaged needs the package user-mode-linux"
  fi
  POLL_SECONDS=$GUEST_POLL_SECONDS
  mkdir "$STATE/guest"
  require_node sw
  for ((i = 1; i <= $1; i++)); do
    mkdir -p "$STATE/n$i"/{etc,tmp}
    printf '#!/bin/sh\nexec nsenter --target %s --net %s run "%s" "$@"\n' "$PID" "${GUEST_LINK[*]@Q}" "$STATE/n$i/sh" >"$STATE/n$i/sh"
    chmod +x "$STATE/n$i/sh"
    sockets+=("$STATE/n$i/docker.sock")
  done
  setsid --fork nsenter --target "$PID" --net "${GUEST_LINK[@]}" forward "${sockets[@]}" </dev/null &>>"$STATE/sw/log"
  printf '#!/bin/bash\nLAB=%q SWARMWRIGHT_CACHE=%q LAB_DOCKERD=%q LAB_JAVA=%q JAVA_HOME=%q exec %q as-guest %q\n' \
    "$LAB" "${ROOTS%/*}" "${LAB_DOCKERD:-}" "${LAB_JAVA:-yes}" "${JAVA_HOME:-}" "$SELF" "$1" >"$STATE/guest/init"
  chmod +x "$STATE/guest/init"
  nsenter --target "$PID" --net ip -batch - <<END
tuntap add tap0 mode tap
link set tap0 up master br0
END
  # Each system call is a switch between two of our processes, which is several times cheaper on one CPU.
  cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
  # The guest's memory is a file, which must not land on a disk or in a small /dev/shm.
  # shellcheck disable=SC2016 # for the inner shell
  setsid --fork taskset --cpu-list "$cpu" nsenter --target "$PID" --net unshare --mount --pid --fork bash -c '
    mount -t tmpfs -o size=7G tmpfs /dev/shm
    TMPDIR=/dev/shm setsid "$1" "$2" mem=6G seccomp=auto quiet root=/dev/root rootfstype=hostfs rootflags=/ ro init="$0/init" \
      vec0:transport=tap,ifname=tap0 con=null con0=null,fd:1 uml_dir=/dev/shm | sed -u "/^Kernel panic/q"
    touch "$0/ended"' "$STATE/guest" "$HERE/favoured" "$KERNEL" </dev/null &>"$STATE/guest/log"
  await 600 "the guest's nodes" guest_is_up
}

guest_is_up() {
  [[ ! -e $STATE/guest/ended ]] || die "the guest stopped"
  grep -qs '^guest is up' "$STATE/guest/log"
}

# in_guest VERB ARGUMENTS...: has the guest's own lab do it, and ends with its status.
in_guest() {
  require_node sw
  [[ $1 != furnish ]] || prepare_furniture "$(<"$STATE/root")"
  exec nsenter --target "$PID" --net "${GUEST_LINK[@]}" run "$SELF" "$@"
}

# The guest's init. It sees this machine's files, and can write only to the lab's directory.
as_guest() {
  local i path outside=/run/outside
  export PATH=/usr/sbin:/usr/bin:/sbin:/bin TMPDIR=/run
  POLL_SECONDS=$GUEST_POLL_SECONDS
  mount -t proc proc /proc
  mount -t sysfs sysfs /sys
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mount -t tmpfs tmpfs /run
  mount --mkdir -t hostfs hostfs /run/machine
  mount --mkdir --bind "/run/machine$STATE" $outside
  umount /run/machine
  mount -t tmpfs -o size=90% tmpfs "$LABS"
  ln -sf /proc/self/fd /dev/fd
  [[ ! -e /proc/modules ]] || load_packaged_modules
  echo 1 >/proc/sys/net/ipv4/ip_forward

  mkdir "$STATE" "$STATE/engine-cache"
  ln -s $outside/{root,image.id} "$STATE"
  for ((i = 1; i <= $1; i++)); do
    for path in etc tmp; do mount --bind --mkdir "$outside/n$i/$path" "$STATE/n$i/$path"; done
    ln -s "$outside/n$i/log" "$STATE/n$i"
  done
  start_switch "$GUEST_ADDRESS"
  ip link set vec0 netns "$PID"
  nsenter --target "$PID" --net ip link set vec0 up master br0
  LAB_IN_GUEST=yes each 1 "$1" start_node || { tail -n 5 "$STATE"/*/log && exit 1; }

  require_node sw
  nsenter --target "$PID" --net "${GUEST_LINK[@]}" serve &
  wait
}

load_packaged_modules() {
  mkdir -p /run/kernel/lib
  ln -s /usr/lib/uml/modules /run/kernel/lib/modules
  # This kernel loads nothing on demand.
  modprobe --dirname /run/kernel --all overlay bridge br_netfilter veth vxlan xfrm_user nf_conntrack_netlink ipt_REJECT \
    ip_vs ip_vs_rr ip_set_hash_net ip{,6}table_{filter,nat,raw} iptable_mangle \
    xt_{addrtype,conntrack,CT,ipvs,mark,MASQUERADE,nat,REDIRECT,set,state,tcpudp}
}

# shellcheck shell=bash
# Nodes under User Mode Linux, whose kernel has the IPVS that the routing mesh needs.
# The guest is slow, so only the nodes run in it. Its switch is joined to ours, and clients stay outside.

GUEST_ADDRESS=$SUBNET.253
GUEST_PORT=7000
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
  local i cpu
  [[ ${LAB_SSH:-no} == no ]] || die "a lab in a guest has no SSH"
  prepare_kernel
  POLL_SECONDS=$GUEST_POLL_SECONDS
  mkdir "$STATE/guest"
  printf '#!/bin/bash\nLAB=%q LAB_ROOT=%q LAB_DOCKERD=%q LAB_JAVA=%q JAVA_HOME=%q exec %q as-guest %q\n' \
    "$LAB" "$(<"$STATE/root")" "${LAB_DOCKERD:-}" "${LAB_GUEST_JAVA:-no}" "${JAVA_HOME:-}" "$SELF" "$1" >"$STATE/guest/init"
  chmod +x "$STATE/guest/init"
  require_node sw
  nsenter --target "$PID" --net ip -batch - <<END
tuntap add tap0 mode tap
link set tap0 up master br0
END
  # Each system call is a switch between two of our processes, which is several times cheaper on one CPU.
  cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
  # The guest's memory is a file, which must not land on a disk or in a small /dev/shm.
  # shellcheck disable=SC2016 # for the inner shell
  setsid --fork taskset --cpu-list "$cpu" nsenter --target "$PID" --net unshare --mount --pid --fork bash -c '
    mount -t tmpfs -o size=4G tmpfs /dev/shm
    TMPDIR=/dev/shm setsid "$1" "$2" mem=3G seccomp=auto quiet root=/dev/root rootfstype=hostfs rootflags=/ ro init="$0/init" \
      vec0:transport=tap,ifname=tap0 con=null con0=null,fd:1 uml_dir=/dev/shm | sed -u "/^Kernel panic/q"
    touch "$0/ended"' "$STATE/guest" "$HERE/favoured" "$KERNEL" </dev/null &>"$STATE/guest/log"
  await 600 "the guest's nodes" guest_is_up
  for ((i = 1; i <= $1; i++)); do
    mkdir -p "$STATE/n$i/tmp"
    printf '#!/bin/sh\nexec nsenter --target %s --net /bin/sh "$@"\n' "$PID" >"$STATE/n$i/sh"
    chmod +x "$STATE/n$i/sh"
  done
}

guest_is_up() {
  [[ ! -e $STATE/guest/ended ]] || die "the guest stopped"
  grep -qs '^guest is up' "$STATE/guest/log"
}

# guest_control VERB NODE
guest_control() {
  local reply
  require_node sw
  # shellcheck disable=SC2016 # for the inner shell
  reply=$(timeout 400 nsenter --target "$PID" --net \
    bash -c 'exec 3<>"/dev/tcp/$0/$1" && echo "$2 $3" >&3 && cat <&3' "$GUEST_ADDRESS" "$GUEST_PORT" "$1" "$2") || true
  [[ $reply == ok ]] || die "the guest could not $1 node $2: ${reply:-no answer}"
}

# The guest's init. It sees this machine's files, read-only.
as_guest() {
  export PATH=/usr/sbin:/usr/bin:/sbin:/bin TMPDIR=/run
  POLL_SECONDS=$GUEST_POLL_SECONDS
  mount -t proc proc /proc
  mount -t sysfs sysfs /sys
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mount -t tmpfs tmpfs /run
  mount -t tmpfs -o size=90% tmpfs "$LABS"
  ln -sf /proc/self/fd /dev/fd
  echo 1 >/proc/sys/net/ipv4/ip_forward

  mkdir "$STATE" "$STATE/engine-cache"
  echo "$LAB_ROOT" >"$STATE/root"
  start_switch "$GUEST_ADDRESS"
  ip link set vec0 netns "$PID"
  nsenter --target "$PID" --net ip link set vec0 up master br0
  LAB_IN_GUEST=yes each 1 "$1" start_node || { tail -n 5 "$STATE"/*/log && exit 1; }

  require_node sw
  # shellcheck disable=SC2016 # for the inner shell
  nsenter --target "$PID" --net "$LAB_ROOT/bin/busybox" nc -ll -p "$GUEST_PORT" -e /bin/bash -c '
    read -r verb node && [[ $verb =~ ^(start|stop|kill|restart)$ ]] && "$0" "$verb" "$node" 2>&1 && echo ok' "$SELF" &
  echo "guest is up"
  wait
}

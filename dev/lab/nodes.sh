# shellcheck shell=bash
# The switch and the nodes. One process holds the namespaces of each, so nothing is mounted on the machine.

# Sets PID to the process that holds the namespaces of directory $1. A stale number is never trusted.
find_holder() {
  local argv
  { read -r PID <"$1/init.pid" && mapfile -d '' argv <"/proc/$PID/cmdline"; } 2>/dev/null &&
    [[ " ${argv[*]} " == *" $1 "* ]]
}

# Sets NODE to the directory of node $1, and PID to its init.
require_node() {
  NODE=$STATE/n$1
  [[ $1 != sw ]] || NODE=$STATE/sw
  # The nodes of a guest live as long as the switch outside it.
  if is_guest && [[ -d $NODE ]]; then find_holder "$STATE/sw"; else find_holder "$NODE"; fi ||
    die "lab '$LAB' has no running node '$1'"
}

# start_switch ADDRESS
start_switch() {
  mkdir "$STATE/sw"
  # shellcheck disable=SC2016 # for the inner shell
  setsid --fork unshare --net --uts bash -c 'cd / && echo $$ >"$0/init.pid" && exec -a "$0" sleep infinity' \
    "$STATE/sw" </dev/null &>"$STATE/sw/log"
  await 30 "the switch (see $STATE/sw/log)" find_holder "$STATE/sw"
  nsenter --target "$PID" --net ip -batch - <<END
link set lo up
link add br0 address $(printf 02:00:c6:12:00:%x "${1##*.}") up type bridge
address add $1/24 dev br0
END
}

start_node() {
  local home=$STATE/n$1 switch java=
  require_node sw && switch=$PID
  mkdir -p "$home"/{etc,tmp,replies}
  mkfifo "$home"/{control,silence}
  [[ ${LAB_JAVA:-yes} == no ]] || java=$(java_home)
  setsid --fork env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LAB_ROOT="$(<"$STATE/root")" LAB_JDK="$java" LAB_ENGINE_CACHE="$ENGINE_CACHE" \
    LAB_DOCKERD="${LAB_DOCKERD:-}" LAB_IN_GUEST="${LAB_IN_GUEST:-}" LAB_CGROUP="/swarmwright.$LAB/n$1" \
    unshare --net --uts --ipc --mount --pid --fork "$HERE/node/boot" "$home" </dev/null &>"$home/log"
  await 60 "node $1 to boot (see $home/log)" test -e "$home/booted"
  require_node "$1"
  nsenter --target "$switch" --net ip link add "v$1" up master br0 type veth peer name eth0 netns "$PID"
  nsenter --target "$PID" --net ip -batch - <<END
link set lo up
address add $SUBNET.$1/24 dev eth0
link set eth0 up
END
  write_entry "$home"
  daemon_control start "$1"
}

java_home() {
  local java
  java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || die "no Java found: install a JDK, or set LAB_JAVA=no"
  java=$(realpath "$java")
  echo "${java%/bin/java}"
}

# NODE/sh is /bin/sh of the node, from either side. Ansible uses it as its shell.
write_entry() {
  cat >"$1/sh" <<END
#!/bin/sh
[ -e /run/lab-node ] && exec /bin/sh "\$@"
exec nsenter --target $PID --net --uts --ipc --mount --pid /usr/bin/env -i HOME=/root LANG=C.UTF-8 \\
  PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin /bin/sh "\$@"
END
  chmod +x "$1/sh"
}

node_shell() {
  require_node "$1"
  (($# > 1)) || set -- "$1" bash
  exec "$NODE/sh" -c 'exec "$@"' sh "${@:2}"
}

# A sysfs of its own makes /sys/class/net show the node's links.
node_exec() {
  require_node "$1"
  exec nsenter --target "$PID" --net --uts unshare --mount --propagation slave \
    sh -c 'mount -n -t sysfs lab /sys && exec "$@"' sh "${@:2}"
}

daemon_control() {
  require_node "$2"
  "$HERE/node/request" "$NODE" "$1"
}

# Sets DOCKER to the root's own CLI, run by the root's own loader so that it sees this machine's files.
docker_command() {
  local root loader
  require_node "$1"
  root=$(<"$STATE/root")
  loader=("$root"/usr/lib/*-linux-gnu*/ld-linux*.so.*)
  DOCKER=(env -u DOCKER_HOST -u DOCKER_CONTEXT -u DOCKER_TLS -u DOCKER_TLS_VERIFY -u DOCKER_API_VERSION
    "${loader[0]}" --library-path "${loader[0]%/*}" "$root/usr/bin/docker"
    --config "$STATE/cli" --host "unix://$STATE/n$1/docker.sock")
}

node_docker() {
  docker_command "$1"
  timeout 300 "${DOCKER[@]}" "${@:2}"
}

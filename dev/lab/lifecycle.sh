# shellcheck shell=bash
# Bringing a whole lab up and taking it down.

lab_up() {
  local nodes=$1 managers=${2:-1} version=${LAB_DOCKER:-28} kernel=${LAB_KERNEL:-host}
  [[ $nodes =~ ^[1-9][0-9]?$ ]] || die "NODES must be a number from 1 to 99, not '$nodes'"
  if [[ ! $managers =~ ^(0|[1-9][0-9]?)$ ]] || ((managers > nodes)); then
    die "MANAGERS must be a number from 0 to $nodes, not '$managers'"
  fi
  [[ ${LAB_JAVA:-yes} =~ ^(yes|no)$ && ${LAB_SSH:-no} =~ ^(yes|no)$ ]] || die "LAB_JAVA and LAB_SSH take yes or no"
  [[ $kernel =~ ^(host|guest|mesh)$ ]] || die "LAB_KERNEL takes host, guest or mesh"
  [[ ${LAB_GUEST:-built} =~ ^(built|packaged)$ ]] || die "LAB_GUEST takes built or packaged"
  if [[ ${LAB_DOCKERD:-} ]]; then
    [[ -x $LAB_DOCKERD/dockerd && -x $LAB_DOCKERD/docker-proxy ]] ||
      die "LAB_DOCKERD must be a folder with the programs dockerd and docker-proxy, not '$LAB_DOCKERD'"
    LAB_DOCKERD=$(realpath "$LAB_DOCKERD")
  fi
  [[ $kernel != mesh ]] || kernel=$(mesh_kernel)
  prepare_root "$version"
  lab_down
  mkdir -p "$STATE/cli" "$ENGINE_CACHE"
  chmod 700 "$STATE" "$ENGINE_CACHE"
  echo "$ROOTS/$version" >"$STATE/root"

  trap 'tail -n 40 "$STATE"/*/log >&2 || true; lab_down' EXIT
  start_switch "$SUBNET.254"
  if [[ $kernel == guest ]]; then
    start_guest "$nodes"
  else
    each 1 "$nodes" start_node
  fi
  load_image "$nodes"
  ((managers == 0)) || form_swarm "$nodes" "$managers"
  inventory "$nodes" "$managers" direct_connection >"$STATE/inventory.yml"
  if [[ ${LAB_SSH:-no} == yes ]]; then
    enable_ssh "$nodes"
    inventory "$nodes" "$managers" ssh_connection >"$STATE/inventory-ssh.yml"
  fi
  trap - EXIT
}

lab_down() {
  local home
  [[ ! -e $LABS && ! -L $LABS ]] || [[ -O $LABS && ! -L $LABS ]] || die "$LABS belongs to another user: remove it"
  for home in "$STATE"/n[0-9]* "$STATE/sw"; do
    if find_holder "$home"; then end_namespaces "$home"; fi
  done
  await 60 "the lab's cgroups to empty" remove_cgroups
  rm -rf --one-file-system "$STATE"
}

# Killing an init ends its whole PID namespace. What `exec` started shares only the network namespace.
end_namespaces() {
  local holder=$PID network pid
  network=$(readlink "/proc/$holder/ns/net") || return 0
  for pid in $(find /proc/[0-9]*/ns/net -lname "${network//[][]/?}" 2>/dev/null | cut -d/ -f3); do
    [[ $pid == "$$" ]] || kill -KILL "$pid" 2>/dev/null || true
  done
  await 60 "$1 to end" has_ended "$holder"
}

has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }

remove_cgroups() {
  local group
  for group in /sys/fs/cgroup/{,*/}"swarmwright.$LAB"; do
    [[ ! -d $group ]] || find "$group" -depth -type d -delete 2>/dev/null || return 1
  done
}

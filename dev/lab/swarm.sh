# shellcheck shell=bash
# The test image and the swarm.

# Services name the image by ID, so no daemon ever asks a registry.
load_image() {
  local busybox files=$STATE/image
  busybox=$(<"$STATE/root")/bin/busybox
  mkdir -p "$files"/{bin,etc,tmp,www}
  chmod 1777 "$files/tmp"
  cp "$busybox" "$files/bin/"
  chroot "$files" /bin/busybox --install -s /bin
  echo ok >"$files/www/index.html"
  tar -C "$files" -c . | node_docker 1 import - >"$STATE/image.id"
  node_docker 1 save "$(<"$STATE/image.id")" >"$STATE/image.tar"
  each 2 "$1" copy_image
  rm -r "$files" "$STATE/image.tar"
}

copy_image() { node_docker "$1" load --quiet <"$STATE/image.tar" >/dev/null; }

form_swarm() {
  local nodes=$1 managers=$2 i token
  node_docker 1 swarm init --advertise-addr "$SUBNET.1" >/dev/null
  # A node that is merely slow must not be taken for dead.
  ! is_guest || node_docker 1 swarm update --dispatcher-heartbeat 30s >/dev/null
  token=$(node_docker 1 swarm join-token --quiet manager)
  for ((i = 2; i <= managers; i++)); do join_swarm "$token" "$i"; done
  token=$(node_docker 1 swarm join-token --quiet worker)
  each $((managers + 1)) "$nodes" join_swarm "$token"
  await 300 "$nodes nodes to be Ready" all_ready "$nodes"
  each 1 "$nodes" await 300 "every node to hold the ingress network" holds_ingress
}

# After 20 s Docker reports a timeout and carries on. The wait for Ready nodes sees how that ends.
join_swarm() {
  local said
  said=$(node_docker "$2" swarm join --advertise-addr "$SUBNET.$2" --token "$1" "$SUBNET.1:2377" 2>&1) ||
    [[ $said == *"in the background"* ]] || die "node $2 did not join: $said"
}

all_ready() { [[ $(node_docker 1 node ls --format '{{.Status}}' | grep -c Ready) == "$1" ]]; }

holds_ingress() {
  [[ $(node_docker "$1" network inspect --format '{{json .Containers}}' docker_gwbridge 2>&1) == *ingress-sbox* ]]
}

# shellcheck shell=bash
# Giving a node what real servers have besides Docker: a firewall, a Compose project, a database and a VPN.

DATABASE=database
DATABASE_FOLDER=/srv/database
DATABASE_ROWS=1000
# The wire between a node with a VPN and the switch is $OUTSIDE.NODE.0/24.
OUTSIDE=198.19
VPN_PORT=1194

# furnish NODE WHAT...
furnish() {
  local what
  for what in "${@:2}"; do
    [[ $what =~ ^(ufw|ufw-docker|firewalld|nft|nftables|compose|database|vpn)$ ]] ||
      die "a node can be furnished with ufw, ufw-docker, firewalld, nft, nftables, compose, database or vpn, not '$what'"
  done
  [[ $1 != sw ]] || die "the switch cannot be furnished: name a node"
  require_node "$1"
  prepare_furniture "$(<"$STATE/root")"
  for what in "${@:2}"; do "furnish_${what/-/_}" "$1"; done
}

# in_node NODE CMD...: says nothing unless it fails.
in_node() {
  local said
  said=$(timeout 300 "$STATE/n$1/sh" -c 'exec "$@"' sh "${@:2}" 2>&1) || die "'${*:2}' failed on node $1: $said"
}

# install_packages NODE NAME
install_packages() {
  local folder=$STATE/n$1/tmp/$2
  cp -r "$FURNITURE/$2" "$folder"
  in_node "$1" env DEBIAN_FRONTEND=noninteractive dpkg --install --skip-same-version --force-unsafe-io --recursive "$folder"
  rm -r "$folder"
}

# import_image NODE NAME SCRIPT INSTRUCTION...: prints the ID of an image that runs furniture/SCRIPT.
import_image() {
  local instruction changes=(--change "CMD [\"/$3\"]" --change "ENV PATH=/bin")
  for instruction in "${@:4}"; do changes+=(--change "$instruction"); done
  tar -c -C "$FURNITURE/$2" . -C "$HERE/furniture" --mode 755 "$3" | node_docker "$1" import "${changes[@]}" -
}

node_count() { find "$STATE" -maxdepth 1 -name 'n[0-9]*' | wc -l; }

furnish_ufw() {
  install_packages "$1" ufw
  in_node "$1" sh -ec "
    ufw default deny incoming
    ufw allow proto tcp from $SUBNET.0/24 to any port 22,2375,2377,7946
    ufw allow proto udp from $SUBNET.0/24 to any port 4789,7946
    ufw allow proto esp from $SUBNET.0/24
    ufw allow proto udp from $OUTSIDE.$1.254 to any port $VPN_PORT
    ufw --force enable"
}

furnish_ufw_docker() {
  furnish_ufw "$1"
  in_node "$1" sh -ec 'grep -q DOCKER-USER /etc/ufw/after.rules || cat >>/etc/ufw/after.rules; ufw reload' \
    <"$HERE/furniture/docker-user.rules"
}

# Docker learns of firewalld only as it starts.
furnish_firewalld() {
  install_packages "$1" firewalld
  in_node "$1" sh -ec "
    firewall-offline-cmd --add-rich-rule 'rule family=ipv4 source address=$SUBNET.0/24 protocol value=esp accept'
    for port in 2375/tcp 2377/tcp 7946/tcp 7946/udp 4789/udp $VPN_PORT/udp; do firewall-offline-cmd --add-port \$port; done
    mkdir -p /run/dbus
    setsid dbus-daemon --system --fork </dev/null >/dev/null 2>&1
    setsid firewalld </dev/null >/dev/null 2>&1"
  await 60 "firewalld to run on node $1" "$STATE/n$1/sh" -c 'firewall-cmd --quiet --state'
  daemon_control restart "$1"
}

furnish_nft() { install_packages "$1" nftables; }

# Docker 29's nftables back end, with the two things that its routing mesh lacks there: a chain, and leave to forward.
furnish_nftables() {
  furnish_nft "$1"
  daemon_control stop "$1"
  in_node "$1" sh -ec "nft flush ruleset; iptables -N DOCKER-FORWARD; nft -f -; echo 1 >/proc/sys/net/ipv4/ip_forward" <<END
table ip published {
  chain forward { type filter hook forward priority -1; ct status dnat meta mark set 1; }
}
END
  echo '{"firewall-backend": "nftables", "features": {"swarm-nftables": true}, "bridge-accept-fwmark": "1"}' \
    >"$STATE/n$1/etc/daemon.json"
  daemon_control start "$1"
}

# Loads an image with python3 on every node, and prints its ID.
python_image() {
  require_node sw
  if [[ ! -s $STATE/python.id ]]; then
    prepare_furniture "$(<"$STATE/root")"
    tar -c -C "$FURNITURE/python" . | node_docker 1 import - >"$STATE/python.id"
    node_docker 1 save "$(<"$STATE/python.id")" >"$STATE/image.tar"
    each 2 "$(node_count)" copy_image
    rm "$STATE/image.tar"
  fi
  cat "$STATE/python.id"
}

furnish_compose() {
  install_packages "$1" compose
  in_node "$1" sh -ec "mkdir -p /srv/wiki && cd /srv/wiki && cat >docker-compose.yml
    echo IMAGE=$(<"$STATE/image.id") >.env
    docker-compose up --detach
    docker-compose exec -T pages sh -c 'echo written on n$1 >/pages/index.html'" <"$HERE/furniture/wiki.yml"
  await 60 "the Compose project on node $1 to answer" wiki_answers "$1"
}

wiki_answers() { timeout 5 "$STATE/n$1/sh" -c "busybox wget -qO- http://$SUBNET.$1:8090/" &>/dev/null; }

furnish_database() {
  local image
  [[ $(node_docker 1 info --format '{{.Swarm.ControlAvailable}}') == true ]] || die "a database needs a swarm that node 1 manages"
  ! node_docker 1 service inspect "$DATABASE" &>/dev/null || die "lab '$LAB' has a database already"
  image=$(import_image "$1" postgres start-postgres "USER postgres" "ENV PGDATA=/var/lib/postgresql/data" \
    "VOLUME /var/lib/postgresql/data" "EXPOSE 5432")
  node_docker "$1" save "$image" >"$STATE/image.tar"
  each 1 "$(node_count)" make_room_for_database
  rm "$STATE/image.tar"
  only_on "$1" start_database "$1" "$image"
  query "create table orders as select id, md5(id::text) as item from generate_series(1, $DATABASE_ROWS) id" >/dev/null
}

make_room_for_database() {
  copy_image "$1"
  in_node "$1" install -d -o 999 -g 999 -m 700 "$DATABASE_FOLDER"
}

# only_on NODE COMMAND...: pauses the other nodes meanwhile. A constraint would not do, even if it were removed afterwards:
# Swarm does not restart a task for a change of ports while the task's placement differs from its service's.
only_on() {
  PAUSED=$(node_docker 1 node ls --format '{{.ID}} {{.Hostname}} {{.Availability}}' |
    awk -v own="n$1" '$2 != own && $3 == "Active" { print $1 }')
  trap 'set_availability active' EXIT
  set_availability pause
  "${@:2}"
  set_availability active
  trap - EXIT
}

set_availability() {
  local id
  for id in $PAUSED; do node_docker 1 node update --availability "$1" "$id" >/dev/null; done
}

start_database() {
  node_docker 1 service create --name "$DATABASE" --detach --no-resolve-image --restart-delay 1s --stop-signal SIGINT \
    --publish 15432:5432 --mount "type=bind,src=$DATABASE_FOLDER,dst=/var/lib/postgresql/data" "$2" >/dev/null
  await 120 "the database to start on node $1" database_answers
}

database_answers() { (query "select 1") &>/dev/null; }

# query SQL: asks the database on whichever node it runs.
query() {
  local i container
  require_node sw
  for ((i = 1; i <= $(node_count); i++)); do
    container=$(node_docker "$i" ps --quiet --latest --filter status=running \
      --filter "label=com.docker.swarm.service.name=$DATABASE" 2>/dev/null) || continue
    [[ $container ]] || continue
    node_docker "$i" exec "$container" psql --no-psqlrc --tuples-only --no-align --field-separator ' ' --command "$1"
    return
  done
  die "no node of lab '$LAB' runs the database"
}

# A database that has started on an empty folder has no table.
count_rows() {
  local table
  table=$(query "select to_regclass('orders')")
  if [[ $table ]]; then query "select count(*) from orders"; else echo 0; fi
}

# The node's wire is taken off the switch, and its address moves to a tunnel over that wire.
furnish_vpn() {
  local image mac node switch loader=("$FURNITURE"/socat/usr/lib/ld-linux*.so.*)
  require_node sw && switch=$PID
  require_node "$1" && node=$PID
  ! node_docker "$1" container inspect vpn &>/dev/null || die "node $1 has a VPN already"
  image=$(import_image "$1" socat start-tunnel)
  mac=$("$NODE/sh" -c 'cat /sys/class/net/eth0/address')
  # With the wire's MAC address, so that the other nodes need not learn a new one.
  nsenter --target "$node" --net ip -batch - <<END
tuntap add vpn0 mode tap
link set vpn0 address $mac up
link set eth0 mtu 1600
address add $OUTSIDE.$1.1/24 dev eth0
address delete $SUBNET.$1/24 dev eth0
address add $SUBNET.$1/24 dev vpn0
END
  nsenter --target "$switch" --net ip -batch - <<END
tuntap add vpn$1 mode tap
link set vpn$1 up master br0
link set v$1 nomaster mtu 1600
address add $OUTSIDE.$1.254/24 dev v$1
END
  setsid --fork nsenter --target "$switch" --net "${loader[0]}" --library-path "${loader[0]%/*}" "$FURNITURE/socat/bin/socat" \
    "UDP-DATAGRAM:$OUTSIDE.$1.1:$VPN_PORT,bind=$OUTSIDE.$1.254:$VPN_PORT" "TUN,tun-name=vpn$1,tun-type=tap,iff-no-pi" \
    </dev/null &>>"$STATE/sw/log"
  node_docker "$1" run --detach --name vpn --network host --restart always --cap-add NET_ADMIN --device /dev/net/tun \
    --env "SERVER=$OUTSIDE.$1.254" --env "PORT=$VPN_PORT" "$image" >/dev/null
  await 60 "the VPN of node $1 to carry traffic" reaches_switch "$1"
}

reaches_switch() { "$STATE/n$1/sh" -c "busybox ping -c 1 -W 1 $SUBNET.254" &>/dev/null; }

#!/bin/bash
# steer VERB VIA TARGET MESH OWN BACK_END VERSION PROTOCOL/PORT...
# Sends a node's published ports to TARGET, which VIA says is a "relay" or a "peer" (on), or gives them back (off).
# The verbs check and mesh test whether on and off could work. The verb trial proves TARGET, and sends only trial
# connections there. After on, those are the only ones that go to the routing mesh.
# MESH is the address of the node's ingress sandbox, or "none", and OWN is the node's. BACK_END and VERSION are Docker's.
# The rules belong to the node, and outlive this container and the daemon.
#
# Exit status 75 asks for another try. What is printed on success is a warning.
set -eo pipefail
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin TMPDIR=/run
verb=$1 via=$2 target=$3 mesh=$4 own=$5 back_end=$6 version=$7
shift 7
CHAIN=SWARMWRIGHT-DETOUR
# A conntrack zone. In it, a UDP flow that was running is routed afresh.
ZONE=21335
# The source ports of trial connections, as in SocketClient.
TRIAL_PORTS=250:349
TRIAL="--sport $TRIAL_PORTS"

tcp=() udp=()
for port; do
  case $port in
    tcp/*) tcp+=("${port#*/}") ;;
    udp/*) udp+=("${port#*/}") ;;
  esac
done
ports=("$@")

fail() { echo "$2" && exit "$1"; }

list() { iptables -w -t "$1" -S; }

# answering ADDRESS PORT...: prints the ports that take three connections in a row, as backends take turns.
answering() {
  local port count=0
  [[ $1 != none ]] || return 0
  for port in "${@:2}"; do
    # shellcheck disable=SC2016 # for the inner shell
    { timeout 6 bash -c 'for _ in 1 2 3; do exec 3<>"/dev/tcp/$0/$1" || exit; done' "$1" "$port" 2>/dev/null &&
      printf '%s ' "$port"; } &
    ((++count % 32)) || wait
  done
  wait
}

# prove NEW NAME OLD: each port that answers at OLD must answer at NEW. Sets proved to those that do.
prove() {
  local port lost silent=()
  read -r -a proved <<<"$(answering "$1" "${tcp[@]}")"
  for port in "${tcp[@]}"; do
    [[ " ${proved[*]} " == *" $port "* ]] || silent+=("$port")
  done
  ((${#silent[@]})) || return 0
  lost=$(answering "$3" "${silent[@]}")
  [[ ! $lost ]] || fail 75 "TCP port ${lost% } does not answer through $2"
  echo "nothing answers on TCP port ${silent[*]}, so the detour is not proved for it"
}

# unhook RULES: the commands that delete each jump to our chains.
unhook() {
  local rule
  while read -r rule; do
    [[ $rule != "-A "*" -j $CHAIN"* ]] || echo "-D ${rule#-A }"
  done <<<"$1"
}

# begin TABLE: opens a table for iptables-restore, with our chain empty and unhooked.
begin() {
  echo "*$1"
  echo ":$CHAIN - [0:0]"
  unhook "$(list "$1")"
}

# Which rule of FORWARD, not counting ours, is the jump to DOCKER-USER. Under nftables all of them are the user's.
user_position() {
  local rule position=0
  while read -r rule; do
    [[ $rule == "-A FORWARD "* && $rule != *"-j $CHAIN"* ]] || continue
    position=$((position + 1))
    [[ $rule != *"-j DOCKER-USER" ]] || { echo "$position" && return; }
  done <<<"$filter"
  [[ $back_end == iptables ]] || echo "$position"
}

# Refuses a user's rule that would judge a packet on the detour otherwise than one in the mesh.
check_user_rules() {
  local rule next chains=(DOCKER-USER) i
  [[ $back_end == iptables ]] || chains=(FORWARD)
  for ((i = 0; i < ${#chains[@]}; i++)); do
    while read -r rule; do
      [[ $rule == "-A ${chains[i]} "* ]] || continue
      if [[ $rule == *" $mesh/32 "* ]] || [[ $via == peer && $rule =~ \ -[do]\ |--dst-range ]]; then
        fail 1 "the rule \"$rule\" depends on where a packet is sent, which the detour changes"
      fi
      [[ $rule =~ \ -[jg]\ ([^ ]+) ]] || continue
      next=${BASH_REMATCH[1]}
      [[ " DOCKER-INGRESS $CHAIN-RESET ${chains[*]} " == *" $next "* ]] || chains+=("$next")
    done <<<"$filter"
  done
}

# rules NAT_RULES: NAT_RULES prints those that choose the connections.
rules() {
  local port local_only="-m addrtype --dst-type LOCAL"
  begin filter
  echo "-I FORWARD $((position + 1)) -j $CHAIN"
  for port in "${ports[@]}"; do
    echo "-A $CHAIN -m conntrack --ctstate DNAT --ctproto ${port%/*} --ctorigdstport ${port#*/} --ctreplsrcport ${port#*/} -j ACCEPT"
  done
  echo COMMIT

  # A connection is reset by a task that has just stopped or does not listen yet, and by Docker 29, which puts its own
  # rule first again a moment before its balancer works. Without the reset, a client sends its SYN again and is served.
  # Only the answer to a SYN has both flags. A connection that was open before the switch must hear that it has ended.
  begin mangle
  echo "-I PREROUTING -p tcp -j $CHAIN"
  for port in "${tcp[@]}"; do
    echo "-A $CHAIN -p tcp --sport $port --tcp-flags RST,ACK RST,ACK -m conntrack --ctstate DNAT ! --ctstatus ASSURED -j DROP"
  done
  echo COMMIT

  begin nat
  echo ":$CHAIN-SNAT - [0:0]"
  echo "-I PREROUTING $local_only -j $CHAIN"
  # A packet from the loopback address cannot leave the machine.
  if [[ $via == peer ]]; then
    echo "-I OUTPUT ! -d 127.0.0.0/8 $local_only -j $CHAIN"
  else
    echo "-I OUTPUT $local_only -j $CHAIN"
  fi
  echo "-I POSTROUTING -d $target -m conntrack --ctstate DNAT -j $CHAIN-SNAT"
  "$1"
  for port in "${ports[@]}"; do echo "-A $CHAIN-SNAT -p ${port%/*} --dport ${port#*/} -j MASQUERADE"; done
  echo COMMIT
}

only_trials() {
  local port
  for port in "${served[@]}"; do echo "-A $CHAIN -p tcp $TRIAL --dport $port -j DNAT --to-destination $target"; done
}

all_but_trials() {
  local port
  echo "-A $CHAIN -p tcp $TRIAL -j RETURN"
  for port in "${ports[@]}"; do echo "-A $CHAIN -p ${port%/*} --dport ${port#*/} -j DNAT --to-destination $target"; done
}

zone_rules() {
  local port local_only="-m addrtype --dst-type LOCAL"
  begin raw
  echo "-I PREROUTING -p udp $local_only -j $CHAIN"
  echo "-I OUTPUT -p udp $local_only -j $CHAIN"
  for port in "${udp[@]}"; do echo "-A $CHAIN -p udp --dport $port -j CT --zone-orig $ZONE"; done
  echo COMMIT
}

# Docker 29 puts its own rule first again as soon as it publishes a port, and before its balancer works.
# Only nftables can come earlier. Docker's packages depend on nft from that version on.
early_rules() {
  local hook port
  echo "add table ip $CHAIN; delete table ip $CHAIN; table ip $CHAIN {"
  echo "chain ports { tcp sport ${TRIAL_PORTS/:/-} return"
  for port in "${ports[@]}"; do echo "${port%/*} dport ${port#*/} dnat to $target"; done
  echo "}"
  for hook in prerouting output; do
    echo "chain $hook { type nat hook $hook priority -101; ip daddr != 127.0.0.0/8 fib daddr type local jump ports; }"
  done
  echo "}"
}

# apply "FUNCTION [ARGUMENT]" [FLAG]. The rules are made first: the older iptables-restore holds a lock that reading a table needs.
apply() {
  local text
  text=$($1)
  iptables-restore -w --noflush "${@:2}" <<<"$text"
}

# remove TABLE...
remove() {
  local table present chain
  for table; do
    # A kernel need not have the table raw, and then we have nothing in it.
    present=$(list "$table" 2>/dev/null) || [[ $table == raw ]]
    [[ $present == *"-N $CHAIN"* ]] || continue
    {
      echo "*$table"
      unhook "$present"
      for chain in "$CHAIN" "$CHAIN-SNAT" "$CHAIN-RESET"; do
        [[ $present != *"-N $chain"* ]] || printf -- '-F %s\n-X %s\n' "$chain" "$chain"
      done
      echo COMMIT
    } | iptables-restore -w --noflush
  done
}

remove_early_rules() { nft delete table ip "$CHAIN" 2>/dev/null || true; }

check() {
  local program
  for program in iptables iptables-restore timeout sleep; do
    command -v "$program" >/dev/null || fail 1 "it has no program $program under /usr"
  done
  filter=$(list filter)
  if [[ $back_end == nftables && $filter != *"-N DOCKER-FORWARD"* ]]; then
    # Docker 29 fails to publish a port unless somebody has made that chain.
    fail 0 "Docker has no routing mesh under its nftables back end, so the published ports are closed there and need no detour"
  fi
  position=$(user_position)
  [[ $position ]] || fail 1 "Docker does not manage its firewall, which the detour needs"
  check_user_rules
}

# How many connections our rules have sent on.
steered() {
  local packets total=0
  while read -r packets _; do
    [[ ! $packets =~ ^[0-9]+$ ]] || total=$((total + packets))
  done <<<"$(iptables -w -t nat -vxnL "$CHAIN")"
  echo "$total"
}

# Sets steered_to to where all connections but trials are sent now, if there is such a place.
find_target() {
  local rule
  steered_to=
  while read -r rule; do
    [[ $rule == "-A $CHAIN "* && $rule != *"$TRIAL"* && $rule =~ --to-destination\ ([0-9.]+) ]] || continue
    steered_to=${BASH_REMATCH[1]}
  done <<<"$(list nat)"
}

lay_trial() {
  check
  prove "$target" "the $via at $target" "$mesh"
  find_target
  if [[ $steered_to ]]; then
    # An earlier run has switched, so there is no mesh to compare with.
    # shellcheck disable=SC2086 # an option and its value
    iptables -w -t nat -D "$CHAIN" -p tcp $TRIAL -j RETURN 2>/dev/null || true
  else
    # A port that the mesh does not serve would look as if the firewall had closed it.
    read -r -a served <<<"$(answering "$mesh" "${proved[@]}")"
    apply "rules only_trials"
  fi
}

# reset_at ADDRESS: a client that waits for an answer sends nothing, so it would never learn that its path has gone.
# Each connection that still leads there is therefore reset at its next request, while earlier ones are answered.
# The chain accepts nothing, so it can come first: a daemon that has restarted has put its own rules before our others.
reset_at() {
  local port request="--tcp-flags PSH PSH -m conntrack --ctstate DNAT --ctstatus ASSURED"
  {
    printf '%s\n' "*filter" ":$CHAIN-RESET - [0:0]" "-I FORWARD -j $CHAIN-RESET"
    for port in "${tcp[@]}"; do
      echo "-A $CHAIN-RESET -d $1 -p tcp ! $TRIAL --dport $port $request -j REJECT --reject-with tcp-reset"
    done
    echo COMMIT
  } | iptables-restore -w --noflush 2>/dev/null ||
    echo "the kernel has no target REJECT, so a request on a long-lived connection may get no answer"
}

# A new mesh may have the address of the old one.
stop_resetting() {
  [[ $(list filter) != *"-N $CHAIN-RESET"* ]] || iptables -w -F "$CHAIN-RESET"
}

turn_on() {
  local answered
  check
  prove "$target" "the $via at $target" "$mesh"
  find_target
  remove_early_rules
  apply "rules all_but_trials"
  if ((${#udp[@]})) && ! apply zone_rules 2>/dev/null; then
    echo "the kernel has no conntrack zones, so a UDP client that keeps one source port gets no answer during the change"
  fi
  read -r -a answered <<<"$(answering "$own" "${proved[@]}")"
  if ((${#answered[@]} < ${#proved[@]} || $(steered) < ${#proved[@]})); then
    [[ $steered_to ]] || remove nat raw mangle filter
    fail 75 "connections to $own do not pass through the $via at $target"
  fi
  if ! early_rules | nft -f - 2>/dev/null && [[ ${version%%.*} != 2[0-8] ]]; then
    echo "nft is missing or cannot do NAT, so Docker $version takes the ports back before they are proved, and may lose datagrams"
  elif [[ $via == peer && $mesh != none ]]; then
    # The node's own mesh is about to go. A connection that has only just opened must get its request in first.
    sleep 2
    reset_at "$mesh"
  fi
}

# No answer can be asked of a UDP port. Docker adds its rule once it knows a task.
await_udp_rules() {
  local port nat deadline=$((SECONDS + 20))
  [[ -e /proc/net/ip_vs ]] || return 0
  nat=$(list nat)
  for port in "${udp[@]}"; do
    until [[ $nat == *"-A DOCKER-INGRESS -p udp -m udp --dport $port "* ]]; do
      ((SECONDS < deadline)) || { echo "the routing mesh has no rule for UDP port $port" && break; }
      sleep 1
      nat=$(list nat)
    done
  done
}

prove_mesh() {
  stop_resetting
  find_target
  if [[ $steered_to ]]; then
    prove "$mesh" "the routing mesh" "$steered_to"
    await_udp_rules
  else
    # The node never switched, so trial connections belong in the mesh again.
    remove nat
  fi
}

turn_off() {
  prove_mesh
  remove_early_rules
  if [[ $steered_to ]]; then
    remove nat raw mangle
    # Requests that are on the detour finish there.
    sleep 3
    # The relay does this itself, as it stops.
    if [[ $via == peer ]]; then
      reset_at "$steered_to"
      sleep 3
    fi
  fi
  remove nat raw mangle filter
}

case $verb in
  check)
    check
    apply "rules all_but_trials" --test
    ;;
  trial) lay_trial ;;
  on) turn_on ;;
  mesh) prove_mesh ;;
  off) turn_off ;;
esac

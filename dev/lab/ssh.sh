# shellcheck shell=bash
# Real SSH to the nodes, as root or as the sudo user "deploy".

enable_ssh() {
  local root i
  root=$(<"$STATE/root")
  ssh-keygen -q -t ed25519 -N '' -C lab -f "$STATE/id_ed25519"
  each 1 "$1" start_sshd
  require_node sw
  {
    for ((i = 1; i <= $1; i++)); do printf 'Host n%s\n  HostName %s\n' "$i" "$SUBNET.$i"; done
    cat <<END
Host n? n?? $SUBNET.*
  User deploy
  IdentityFile $STATE/id_ed25519
  IdentitiesOnly yes
  UserKnownHostsFile $STATE/known_hosts
  StrictHostKeyChecking yes
  ProxyCommand nsenter --target $PID --net $root/bin/busybox nc %h %p
END
  } >"$STATE/ssh_config"
}

start_sshd() {
  local home=$STATE/n$1
  ssh-keygen -q -t ed25519 -N '' -C '' -f "$home/ssh_host_key"
  echo "n$1,$SUBNET.$1 $(<"$home/ssh_host_key.pub")" >>"$STATE/known_hosts"
  "$home/sh" -c /usr/local/lib/lab/start-sshd <"$STATE/id_ed25519.pub"
}

# shellcheck shell=bash
# Ansible inventories. Every setting is on the lab's hosts, so localhost stays this machine.

# inventory NODES MANAGERS CONNECTION: CONNECTION prints the connection variables of one node.
inventory() {
  echo "---"
  echo "swarm:"
  echo "  children:"
  inventory_group swarm_managers 1 "$2" "$3"
  inventory_group swarm_workers $(($2 + 1)) "$1" "$3"
}

inventory_group() {
  local i
  echo "    $1:"
  echo "      hosts:"
  for ((i = $2; i <= $3; i++)); do
    echo "        n$i:"
    {
      echo "lab_index: $i"
      echo "lab_address: $SUBNET.$i"
      echo "lab_image: $(<"$STATE/image.id")"
      echo "lab_name: \"$LAB\""
      echo "lab_command: \"$SELF\""
      "$4" "$i"
    } | sed 's/^/          /'
  done
}

# Ansible starts every command through the node's own shell, and NODE/tmp is the same on both sides.
direct_connection() {
  cat <<END
ansible_connection: local
ansible_shell_executable: $STATE/n$1/sh
ansible_remote_tmp: $STATE/n$1/tmp
ansible_python_interpreter: /usr/bin/python3
ansible_pipelining: true
END
}

ssh_connection() {
  cat <<END
ansible_host: $SUBNET.$1
ansible_user: deploy
ansible_become: true
ansible_ssh_common_args: -F $STATE/ssh_config
ansible_control_path_dir: $STATE/cp
ansible_python_interpreter: /usr/bin/python3
END
}

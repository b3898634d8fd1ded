---
# Real traffic through the routing mesh: on this machine's kernel if it has IPVS, else under User Mode Linux.
ansible:
  env:
    LAB_KERNEL: mesh
    LAB_DOCKER: "28"
provisioner:
  name: ansible
  inventory:
    group_vars:
      swarm:
        swarm_network_strategy: detour
        swarm_network_ingress:
          subnet: 10.40.0.0/22
      all:
        urls:
          - http://198.18.0.1:8081
          - http://198.18.0.2:8081
          - http://198.18.0.3:8081
          - http://198.18.0.1:30000
          - http://198.18.0.2:30000
          - http://198.18.0.3:30000
        lab: "{{ hostvars.n1.lab_command }}"
        client: ["{{ lab }}", exec, sw, "{{ ansible_playbook_python }}", "{{ molecule_scenario_directory }}/client.py"]
    host_vars:
      n3:
        swarm_network_gwbridge:
          subnet: 10.41.0.0/24
scenario:
  test_sequence: [destroy, create, prepare, converge, verify, destroy]

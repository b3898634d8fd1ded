---
- name: Include {{ swarm_network_hook.file }}
  ansible.builtin.include_tasks: "{{ swarm_network_hook.file }}"

# The run goes on only if each host got this far, so a failure stops it even inside a block with a rescue.
- name: Confirm {{ swarm_network_hook.name }}
  ansible.builtin.set_fact:
    swarm_network_passed: "{{ swarm_network_outcome.pause }}"

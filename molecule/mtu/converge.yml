---
- name: Apply the saved plan
  ansible.builtin.import_playbook: ../../playbooks/renumber.yml
  vars:
    swarm_network_apply_plan: "{{ plan_file }}"

---
- name: Write on the controller
  delegate_to: localhost
  become: false
  check_mode: false
  diff: false
  run_once: true # noqa: run-once[task]
  any_errors_fatal: true
  vars:
    ansible_become: false
  block:
    - name: Write {{ swarm_network_outcome.to_save.path }}
      ansible.builtin.copy:
        content: "{{ swarm_network_outcome[swarm_network_outcome.to_save.key] | to_nice_json(indent=2, sort_keys=false) }}\n"
        dest: "{{ swarm_network_outcome.to_save.path }}"
        mode: "0600"
      changed_when: false

    - name: Write the page beside it
      ansible.builtin.template:
        src: plan.html.j2
        dest: "{{ swarm_network_outcome.to_save.page }}"
        mode: "0600"
      when: swarm_network_outcome.to_save.page is truthy
      changed_when: false

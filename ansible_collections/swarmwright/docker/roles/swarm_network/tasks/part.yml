---
- name: Take the turns that are due
  ansible.builtin.include_tasks: turn.yml
  when: swarm_network_is_due

- name: Say what failed and how things stand
  ansible.builtin.fail:
    msg: "{{ swarm_network_outcome.msg if swarm_network_outcome.failed | default(false)
      else swarm_network_answers | map(attribute='msg') | select | join(' ') ~ ' No manager could go on. Run this again.' }}"
  when: swarm_network_outcome.failed | default(false) or (not swarm_network_turns and swarm_network_answers | length > 0)
  run_once: true # noqa: run-once[task]
  any_errors_fatal: true

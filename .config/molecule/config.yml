---
# Base of every scenario. Molecule finds it by itself in a clone; in a git worktree, name it with `molecule -c`.
# A scenario sets LAB_NODES, LAB_MANAGERS and any variable of dev/lab/lab under ansible.env.
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  cfg:
    defaults:
      collections_path: ${MOLECULE_PROJECT_DIRECTORY}
      callback_result_format: yaml
  env:
    LAB: ${LAB:-molecule}-${MOLECULE_SCENARIO_NAME}
    LAB_NODES: "3"
    LAB_MANAGERS: "1"
  playbooks:
    create: ../shared/create.yml
    destroy: ../shared/destroy.yml
scenario:
  # The first destroy forgets a lab that an interrupted run left on record.
  test_sequence: [destroy, create, prepare, converge, idempotence, side_effect, verify, destroy]

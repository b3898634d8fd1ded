---
# docker_network on the ingress network, asked for as people first try it: with `ingress` under driver_options.
ansible:
  env:
    LAB_NODES: "2"
scenario:
  test_sequence: [destroy, create, converge, idempotence, side_effect, verify, destroy]

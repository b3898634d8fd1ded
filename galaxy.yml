---
namespace: swarmwright
name: docker
version: 0.3.0
readme: README.md
authors:
  - Swarmwright contributors
description: Change the networks of a live Docker Swarm, and prove the result on every node
license:
  - GPL-3.0-or-later
tags: [docker, swarm, networking, infrastructure, linux]
build_ignore:
  - .*
  - ansible.cfg
  - build
  - dev
  - engine/target
  - Makefile
  - molecule
  - pyproject.toml
  - target

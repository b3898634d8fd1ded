---
galaxy_info:
  author: Swarmwright contributors
  description: Build a swarm from an inventory, and check that every host is a member
  license: GPL-3.0-or-later
  min_ansible_version: "2.17"
dependencies: []

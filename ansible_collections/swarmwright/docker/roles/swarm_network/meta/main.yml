---
galaxy_info:
  author: Swarmwright contributors
  description: Change the networks of a live swarm, through the inventory alone
  license: GPL-3.0-or-later
  min_ansible_version: "2.17"
  galaxy_tags: [docker, swarm]
dependencies: []

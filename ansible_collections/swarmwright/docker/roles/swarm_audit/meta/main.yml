---
galaxy_info:
  author: Swarmwright contributors
  description: Audit a swarm's networks from every node, and write the result as one page
  license: GPL-3.0-or-later
  min_ansible_version: "2.17"
dependencies: []

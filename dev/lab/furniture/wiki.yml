---
# The published port answers only if front finds pages by name on the project's network, and pages has its volume.
services:
  front:
    image: ${IMAGE}
    command: [nc, -ll, -p, "80", -e, nc, pages, "80"]
    ports: ["8090:80"]
    restart: unless-stopped
    stop_grace_period: 1s
  pages:
    image: ${IMAGE}
    command: [httpd, -f, -h, /pages]
    volumes: ["pages:/pages"]
    restart: unless-stopped
    stop_grace_period: 1s
volumes:
  pages: {}

version: "3.8"
services:
  web:
    image: ${IMAGE}
    command: [httpd, -f, -h, /www]
    stop_grace_period: 0s
    ports: ["${PORT}:80"]
    networks:
      front:
      back:
        aliases: [www]
    deploy:
      replicas: 2
networks:
  front:
  back:
    labels: {tier: data}

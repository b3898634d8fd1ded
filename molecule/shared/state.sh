#!/bin/sh
# Writes to the file $1 what must survive a change: services' specs and ports, and nodes' IDs and specs.
set -eu
{
  docker service ls --quiet | sort | xargs docker service inspect --format '{{json .Spec}} {{json .Endpoint.Ports}}'
  docker service ls --format '{{.Name}} {{.Replicas}}' | sort
  docker node ls --quiet | sort | xargs docker node inspect --format '{{.ID}} {{json .Spec}} {{.Status.State}}'
  docker config ls --quiet
} >"$1"

package swarmwright.audit;

import java.util.List;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.protocol.Words;

/** A network, with what is attached to it on each surveyed node that holds it. */
record AuditedNetwork(String id, NetworkSpec spec, List<AuditedNetwork.Copy> copies) {

  record Copy(Survey survey, List<Endpoint> endpoints) {}

  String name() {
    return spec.name();
  }

  boolean isSwarmScoped() {
    return spec.isSwarmScoped();
  }

  boolean isOverlay() {
    return spec.isOverlay();
  }

  boolean isGwbridge() {
    return name().equals(Network.GWBRIDGE);
  }

  List<String> hostnames() {
    return copies.stream().map(copy -> copy.survey().hostname()).toList();
  }

  /** The network's name, followed by its node's if it is a local network. */
  String title() {
    return isSwarmScoped() ? name() : name() + " on " + Words.list(hostnames());
  }

  String subject() {
    return isSwarmScoped() ? id : copies.get(0).survey().key() + "/" + id;
  }

  int mtu() {
    return spec.mtu();
  }

  /** How to give this network another setting, such as "a larger subnet". */
  String remedy(String setting) {
    if (spec.ingress()) {
      return "Give it " + setting + " with swarm_ingress";
    }
    if (isGwbridge()) {
      return "Give it " + setting + " with swarm_gwbridge";
    }
    if (name().equals("bridge")) {
      return "Give it "
          + setting
          + " with the playbook renumber, which edits daemon.json and restarts Docker";
    }
    return "Give it "
        + setting
        + " with docker_network"
        + (isSwarmScoped() ? ", and a strategy if services use it" : "");
  }
}

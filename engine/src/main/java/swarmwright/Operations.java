package swarmwright;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.audit.SwarmNetworkInfo;
import swarmwright.docker.Connection;
import swarmwright.gwbridge.SwarmGwbridge;
import swarmwright.ingress.SwarmIngress;
import swarmwright.member.SwarmMember;
import swarmwright.member.SwarmPrune;
import swarmwright.network.DockerNetwork;
import swarmwright.network.DockerNetworkInfo;
import swarmwright.network.DockerNetworks;
import swarmwright.node.NodeCheck;
import swarmwright.node.TrafficCheck;
import swarmwright.plan.Operation;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Spelling;

/** Every module that the engine serves. */
final class Operations {
  private Operations() {}

  static List<Operation> all() {
    return List.of(
        new SwarmIngress(),
        new SwarmGwbridge(),
        new NodeCheck(),
        new TrafficCheck(),
        new DockerNetwork(),
        new DockerNetworkInfo(),
        new DockerNetworks(),
        new SwarmMember(),
        new SwarmPrune(),
        new SwarmNetworkInfo());
  }

  static Operation named(String name) {
    List<Operation> all = all();
    return all.stream()
        .filter(operation -> operation.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    RequestCode.UNKNOWN_MODULE,
                    "Unknown module "
                        + Spelling.quote(name)
                        + ". "
                        + Spelling.hint(name, all.stream().map(Operation::name).toList())));
  }

  static List<Option<?>> optionsOf(Operation operation) {
    return Stream.concat(operation.options().stream(), Connection.OPTIONS.stream()).toList();
  }
}

package swarmwright;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.Connection;
import swarmwright.modules.DockerNetwork;
import swarmwright.modules.DockerNetworkInfo;
import swarmwright.modules.DockerNetworks;
import swarmwright.modules.Operation;
import swarmwright.modules.SwarmAuditPlan;
import swarmwright.modules.SwarmClusterPlan;
import swarmwright.modules.SwarmConverge;
import swarmwright.modules.SwarmGwbridge;
import swarmwright.modules.SwarmIngress;
import swarmwright.modules.SwarmMember;
import swarmwright.modules.SwarmNetworkInfo;
import swarmwright.modules.SwarmNetworkProbe;
import swarmwright.modules.SwarmPrune;
import swarmwright.modules.SwarmRenumber;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Suggestions;

/** Every module that the engine serves. */
final class Operations {
  private Operations() {}

  static List<Operation> all() {
    return List.of(
        new SwarmIngress(),
        new SwarmGwbridge(),
        new SwarmConverge(),
        new SwarmRenumber(),
        new DockerNetwork(),
        new DockerNetworkInfo(),
        new DockerNetworks(),
        new SwarmMember(),
        new SwarmClusterPlan(),
        new SwarmAuditPlan(),
        new SwarmPrune(),
        new SwarmNetworkInfo(),
        new SwarmNetworkProbe());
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
                        + Suggestions.quote(name)
                        + ". "
                        + Suggestions.hint(name, all.stream().map(Operation::name).toList())));
  }

  static List<Option<?>> optionsOf(Operation operation) {
    return Stream.concat(operation.options().stream(), Connection.OPTIONS.stream()).toList();
  }
}

package swarmwright;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.Connection;
import swarmwright.module.DockerNetwork;
import swarmwright.module.DockerNetworkInfo;
import swarmwright.module.DockerNetworks;
import swarmwright.module.Operation;
import swarmwright.module.SwarmAuditPlan;
import swarmwright.module.SwarmClusterPlan;
import swarmwright.module.SwarmConverge;
import swarmwright.module.SwarmGwbridge;
import swarmwright.module.SwarmIngress;
import swarmwright.module.SwarmMember;
import swarmwright.module.SwarmNetworkInfo;
import swarmwright.module.SwarmNetworkProbe;
import swarmwright.module.SwarmPrune;
import swarmwright.module.SwarmRenumber;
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
                        + Spelling.quote(name)
                        + ". "
                        + Spelling.hint(name, all.stream().map(Operation::name).toList())));
  }

  static List<Option<?>> optionsOf(Operation operation) {
    return Stream.concat(operation.options().stream(), Connection.OPTIONS.stream()).toList();
  }
}

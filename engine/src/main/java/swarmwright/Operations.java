package swarmwright;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.Connection;
import swarmwright.gwbridge.SwarmGwbridge;
import swarmwright.ingress.SwarmIngress;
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
    return Stream.of(
            List.<Operation>of(
                new SwarmIngress(), new SwarmGwbridge(), new NodeCheck(), new TrafficCheck()),
            swarmwright.network.NetworkOperations.all(),
            swarmwright.member.MemberOperations.all(),
            swarmwright.audit.AuditOperations.all())
        .flatMap(List::stream)
        .toList();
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

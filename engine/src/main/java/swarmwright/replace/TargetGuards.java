package swarmwright.replace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.IngressDemand;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.node.AddressGuard;
import swarmwright.node.NodeCode;
import swarmwright.node.NodeReport;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Spelling;

/** What is wrong with the wanted network itself: its name, settings, overlap and size. */
record TargetGuards(Snapshot swarm, Replacement work, Obstacles obstacles, Consumer<String> warn) {
  void check(List<Claim> reserved) {
    work.target()
        .ifPresent(
            wanted -> {
              AddressGuard.checkSettings(wanted, obstacles);
              checkIdentity(wanted);
              AddressGuard.checkOverlap(wanted, work.origin(), inUse(), reserved, obstacles, warn);
              IngressDemand demand = demand();
              AddressGuard.checkRoom(wanted, demand.total(), demand.arithmetic(), obstacles);
            });
  }

  private List<Claim> inUse() {
    List<Claim> claims = new ArrayList<>(NodeReport.overlayClaims(swarm.others()));
    for (NodeReport report : swarm.reports().values()) {
      claims.addAll(report.claims(network -> work.subject().is(network.spec())));
    }
    for (Node node : swarm.nodes()) {
      Subnet.around(node.address())
          .filter(Subnet::isRoutable)
          .ifPresent(
              address ->
                  claims.add(
                      new Claim(address, "the address " + node.address() + " of " + node.name())));
    }
    return claims;
  }

  private IngressDemand demand() {
    int tasks =
        work.services().stream()
            .mapToInt(saved -> Math.max(saved.replicas(), saved.running()))
            .sum();
    return new IngressDemand(
        work.subject().isIngress() ? swarm.nodes().size() : Math.min(tasks, swarm.nodes().size()),
        work.services().size(),
        tasks);
  }

  private void checkIdentity(NetworkSpec wanted) {
    if (!wanted.hasSwarmName() || wanted.name().equals("default")) {
      obstacles.add(
          NodeCode.INVALID_SETTING,
          Spelling.quote(wanted.name())
              + " cannot name a swarm network. Use up to 63 letters, digits, - and _");
    }
    swarm.reports().values().stream()
        .filter(
            report ->
                report.networks().stream()
                    .anyMatch(
                        network ->
                            network.spec().name().equals(wanted.name())
                                && !work.subject().is(network.spec())))
        .forEach(
            report ->
                obstacles.add(
                    NodeCode.INVALID_SETTING,
                    "Another network is named " + wanted.name() + " on " + report.hostname()));
    for (String id : vxlanIds(wanted)) {
      if (!id.matches("\\d{1,8}") || Integer.parseInt(id) >= 1 << 24) {
        obstacles.add(NodeCode.INVALID_SETTING, Spelling.quote(id) + " is not a VXLAN ID");
      }
      swarm.others().stream()
          .filter(other -> vxlanIds(other.spec()).contains(id))
          .forEach(
              other ->
                  obstacles.add(
                      NodeCode.INVALID_SETTING,
                      "The network " + other.name() + " has VXLAN ID " + id));
    }
  }

  private static List<String> vxlanIds(NetworkSpec spec) {
    return Stream.ofNullable(spec.options().get(NetworkSpec.VXLAN_IDS))
        .flatMap(ids -> Stream.of(ids.split(",", -1)))
        .toList();
  }
}

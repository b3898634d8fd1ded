package swarmwright.fake;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where one node sends its published ports: what the steering script does to it, and whether a
 * request would be served.
 */
final class FakeSteering {
  private final FakeDaemon daemon;

  /** The address of a relay or a peer; empty while the node has no rules. */
  String target = "";

  /** Where it sends trial connections: empty for the mesh. */
  String trialTarget = "";

  /** What its firewall drops of forwarded packets, given whether they go through a detour. */
  Predicate<Boolean> drops = isOnDetour -> false;

  /** What the script finds wrong with the node, if anything. */
  String fault = "";

  /** While it is, its own mesh serves nothing. */
  BooleanSupplier isBehind = () -> false;

  FakeSteering(FakeDaemon daemon) {
    this.daemon = daemon;
  }

  /** Runs to its end at once. Its arguments follow "bash -c SCRIPT NAME". */
  void run(FakeContainer script) {
    List<String> words = script.command.subList(4, script.command.size());
    String verb = words.get(0);
    List<String> ports = words.subList(7, words.size());
    script.exitCode = 0;
    if (!fault.isEmpty()) {
      script.exitCode = 1;
      script.output = fault;
    } else if (!verb.equals("check")) {
      String next = verb.equals("on") || verb.equals("trial") ? words.get(2) : "";
      if (ports.stream()
          .anyMatch(port -> answersThrough(target, port) && !answersThrough(next, port))) {
        script.exitCode = 75;
        script.output = "a port does not answer";
      } else if (verb.equals("trial")) {
        trialTarget = target.isEmpty() ? next : target;
      } else if (!verb.equals("mesh")) {
        target = next;
        trialTarget = "";
      } else if (target.isEmpty()) {
        trialTarget = "";
      }
    }
  }

  /** {@code port} is such as "tcp/8080". */
  boolean answers(String port) {
    return answers(port, false);
  }

  boolean answers(String port, boolean isTrial) {
    String path = isTrial ? trialTarget : target;
    return !drops.test(!path.isEmpty()) && answersThrough(path, port);
  }

  private boolean answersThrough(String address, String port) {
    if (address.isEmpty()) {
      return meshAnswers(port);
    }
    for (FakeDaemon peer : daemon.world.daemons) {
      if (peer.address().equals(address)) {
        return peer.steering.answers(port);
      }
    }
    return relayAnswers(address, port);
  }

  private boolean meshAnswers(String port) {
    FakeNetwork ingress = daemon.networks.ingress().orElse(null);
    boolean hasGateway =
        daemon
            .networks
            .find(FakeNetworks.GWBRIDGE)
            .filter(bridge -> daemon.networks.endpoints.on(bridge).containsKey("ingress-sbox"))
            .isPresent();
    return ingress != null
        && hasGateway
        && !isBehind.getAsBoolean()
        && running()
            .anyMatch(
                task ->
                    task.addresses.containsKey(ingress)
                        && task.published
                            .valueStream()
                            .anyMatch(
                                each ->
                                    port.equals(
                                        each.path("Protocol").asText()
                                            + "/"
                                            + each.path("PublishedPort").asText())));
  }

  private boolean relayAnswers(String address, String port) {
    Map<String, ObjectNode> gateways =
        daemon
            .networks
            .find(FakeNetworks.GWBRIDGE)
            .map(daemon.networks.endpoints::on)
            .orElse(Map.of());
    for (FakeContainer relay : daemon.containers.all) {
      if (gateways.containsKey(relay.id)
          && gateways.get(relay.id).path("IPv4Address").asText().startsWith(address + "/")) {
        return relay.command.stream()
            .filter(route -> route.startsWith(port + "/"))
            .anyMatch(route -> hasBackend(relay, route.replaceAll(".*/|:.*", "")));
      }
    }
    return false;
  }

  private boolean hasBackend(FakeContainer relay, String virtualIp) {
    return running()
        .anyMatch(
            task ->
                task.virtualIps
                    .valueStream()
                    .anyMatch(
                        vip ->
                            vip.path("Addr").asText().startsWith(virtualIp + "/")
                                && task.addresses.keySet().stream()
                                    .anyMatch(
                                        network ->
                                            network.id.equals(vip.path("NetworkID").asText())
                                                && relay.networks.containsKey(network.name))));
  }

  private Stream<FakeTask> running() {
    FakeCluster cluster = daemon.world.cluster();
    return cluster.services.all().stream()
        .flatMap(service -> cluster.tasks.of(service).stream())
        .filter(FakeTask::isRunning);
  }
}

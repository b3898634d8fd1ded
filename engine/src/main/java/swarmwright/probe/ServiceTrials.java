package swarmwright.probe;

import static swarmwright.probe.TrafficProbe.answers;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Inspections;
import swarmwright.platform.HostNetwork;
import swarmwright.platform.Namespace;
import swarmwright.platform.Resolver;
import swarmwright.swarm.Member;

/**
 * Reaches services as their clients on this node do: by name and VIP from inside a container that
 * is on their overlay, and by published port. No data is sent to any.
 */
final class ServiceTrials {
  /** The load balancer is round-robin, so a single attempt could miss a dead backend. */
  private static final int IN_A_ROW = 3;

  /** A container on an overlay, and the services that this node knows on that overlay. */
  private record Client(Namespace namespace, Set<String> known) {}

  private final Docker docker;
  private final Member self;
  private final Set<String> untested;
  private final Map<String, Optional<Client>> clients = new HashMap<>();

  ServiceTrials(Docker docker, Member self, Set<String> untested) {
    this.docker = docker;
    this.self = self;
    this.untested = untested;
  }

  /** Returns whether each target works, omitting those that this node cannot try. */
  Map<Target, Boolean> of(List<Target> targets) {
    Map<Target, CompletableFuture<Optional<Boolean>>> running = new LinkedHashMap<>();
    boolean hasIpvs = HostNetwork.hasIpvs();
    for (Target target : targets) {
      if (target.kind() != Target.Kind.NAME && !hasIpvs) {
        untested.add(
            "service addresses and published ports were not tested: the kernel has no IPVS");
      } else if (target.kind() == Target.Kind.PORT) {
        running.put(
            target, Sockets.start(() -> Optional.of(answers(self.address(), target.port()))));
      } else {
        clients
            .computeIfAbsent(target.networkId(), this::clientOn)
            .ifPresent(client -> running.put(target, Sockets.start(() -> reach(client, target))));
      }
    }
    Map<Target, Boolean> works = new LinkedHashMap<>();
    running.forEach((target, trial) -> trial.join().ifPresent(result -> works.put(target, result)));
    return works;
  }

  private Optional<Client> clientOn(String networkId) {
    Inspections inspections = new Inspections(docker);
    Optional<Inspections.Detail> detail = inspections.network(networkId);
    Set<String> known = new HashSet<>();
    detail.ifPresent(found -> found.backends().forEach(backend -> known.add(backend.service())));
    List<Endpoint> containers =
        detail.stream()
            .flatMap(found -> found.network().endpoints().stream())
            .filter(Endpoint::isContainer)
            .limit(IN_A_ROW)
            .toList();
    String problem = "";
    for (Endpoint endpoint : containers) {
      Namespace namespace = new Namespace(Path.of(inspections.namespaceOf(endpoint.key())));
      try {
        if (Overlay.mtuOf(namespace, endpoint.ipv4().split("/", -1)[0]) > 0) {
          return Optional.of(new Client(namespace, known));
        }
      } catch (IOException e) {
        problem = String.valueOf(e.getMessage());
      }
    }
    if (!problem.isEmpty()) {
      untested.add(
          "service names and addresses were not tested: entering a container's namespace needs root"
              + " ("
              + problem
              + ")");
    }
    return Optional.empty();
  }

  /** Empty if the container has stopped meanwhile. */
  private static Optional<Boolean> reach(Client client, Target target) {
    // Docker would pass a name that it does not know on to a server outside the swarm.
    if (!client.known().contains(target.service())) {
      return Optional.of(false);
    }
    try {
      boolean isName = target.kind() == Target.Kind.NAME;
      return Optional.of(
          client.namespace().enter(() -> isName ? resolves(target) : balances(target)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static boolean resolves(Target target) throws IOException {
    String name = target.service() + "." + target.network();
    InetAddress vip = InetAddress.getByName(target.vip());
    for (int i = 0; i < IN_A_ROW; i++) {
      if (Resolver.gives(name, vip)) {
        return true;
      }
    }
    return false;
  }

  private static boolean balances(Target target) throws IOException {
    for (int i = 0; i < IN_A_ROW; i++) {
      if (!Sockets.carriesTcpToAny(List.of(target.vip()))) {
        return false;
      }
    }
    return true;
  }
}

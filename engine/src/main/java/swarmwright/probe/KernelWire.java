package swarmwright.probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import swarmwright.docker.Docker;
import swarmwright.observe.Machine;
import swarmwright.swarm.Member;

/** The network of the machine that the engine runs on. */
public final class KernelWire implements Wire {

  @Override
  public boolean startsAt(Docker docker) {
    return docker.connection().isLocal() && new Machine(docker, docker.info()).isThisOne();
  }

  @Override
  public Sent send(Docker docker, Member self, ProbeScope scope) {
    return startsAt(docker)
        ? new SendRound(docker, self, scope).send()
        : Sent.nothing("the module must run on the node itself, with a local docker_host");
  }

  @Override
  public Received collect(Docker docker, Member self, ProbeScope scope, Map<String, Sent> sent) {
    return startsAt(docker) ? Datagrams.collect(self, scope, sent) : Received.NOTHING;
  }

  @Override
  public Exploration explore(Docker docker) {
    try {
      for (Overlay overlay : startsAt(docker) ? Overlay.onNode(docker) : List.<Overlay>of()) {
        if (overlay.isIngress() && overlay.canBeTested()) {
          return new Exploration(overlay.spec().mtu(), explore(overlay));
        }
      }
      return Exploration.IMPOSSIBLE;
    } catch (IOException withoutRoot) {
      return Exploration.IMPOSSIBLE;
    }
  }

  private static List<Leg> explore(Overlay ingress) {
    List<String> nodes = List.copyOf(ingress.endpoints().keySet());
    // Take a position in the ring that differs from node to node, to spread the probes.
    int place = Math.floorMod(ingress.address().hashCode(), nodes.size() + 1);
    List<CompletableFuture<Leg>> legs = new ArrayList<>();
    for (int peer : PeerSample.peers(place, nodes.size() + 1)) {
      String node = nodes.get(peer < place ? peer : peer - 1);
      legs.add(Sockets.start(() -> OverlayTraffic.to(node, ingress)));
    }
    return legs.stream().map(CompletableFuture::join).toList();
  }

  /** Returns the first line of a file in /proc or /sys, or "" if it cannot be read. */
  static String firstLine(String file) {
    try {
      return Files.readAllLines(Path.of(file)).stream().findFirst().orElse("").strip();
    } catch (IOException absent) {
      return "";
    }
  }
}

package swarmwright.probe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import swarmwright.docker.Network;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Tasks;

/**
 * One way to reach a service.
 *
 * @param network the overlay's name, with its {@code networkId} and the service's {@code vip}
 *     there; all empty for a port
 */
public record Target(
    Kind kind, String service, String network, String networkId, String vip, int port) {
  /** The most targets of each kind that are tested. */
  public static final int MOST = 32;

  /** How a client addresses the service. */
  public enum Kind {
    NAME,
    VIP,
    PORT
  }

  /** Lists the targets of the services that are running and not being updated. */
  public static List<Target> allOf(ClusterState cluster) {
    Map<String, String> overlays = new HashMap<>();
    for (Network network : cluster.networks()) {
      if (!network.isIngress() && network.spec().isOverlay()) {
        overlays.put(network.id(), network.name());
      }
    }

    List<Target> targets = new ArrayList<>();
    for (Service service : cluster.services()) {
      if (service.isMidUpdate()
          || service.spec().isJob()
          || Tasks.running(cluster.tasksOf(service)) == 0) {
        continue;
      }
      for (Port port : service.ports()) {
        if (port.usesIngress() && port.protocol().equals("tcp")) {
          targets.add(new Target(Kind.PORT, service.name(), "", "", "", port.published()));
        }
      }
      for (Map.Entry<String, String> entry : service.virtualIps().entrySet()) {
        String network = overlays.get(entry.getKey());
        String vip = entry.getValue().split("/", -1)[0];
        if (network != null && !vip.isEmpty()) {
          targets.add(new Target(Kind.NAME, service.name(), network, entry.getKey(), vip, 0));
          targets.add(new Target(Kind.VIP, service.name(), network, entry.getKey(), vip, 0));
        }
      }
    }
    return targets;
  }

  /** At most {@link #MOST} of each kind, spread evenly over the list. */
  public static List<Target> sample(List<Target> targets) {
    List<Target> sample = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      List<Target> ofKind = targets.stream().filter(target -> target.kind == kind).toList();
      int count = Math.min(MOST, ofKind.size());
      for (int i = 0; i < count; i++) {
        sample.add(ofKind.get(i * ofKind.size() / count));
      }
    }
    return sample;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case NAME -> "the name " + service + " on " + network;
      case VIP -> "the address " + vip + " of " + service + " on " + network;
      case PORT -> "port " + port + " of " + service;
    };
  }
}

package swarmwright.probe;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.protocol.Words;
import swarmwright.swarm.Member;

/** Suggests the likely cause of a blockage, and how to fix it. */
public record Remedies(Paths paths) {
  public String of(Blockage blockage) {
    Set<Channel> channels = blockage.channels();
    if (channels.equals(Set.of(Channel.OVERLAY_TCP))) {
      return "Checksum offload on the link does this to tunnelled packets. " + offload(blockage);
    }
    boolean isPortOpen = channels.equals(Set.of(Channel.OVERLAY));
    if (isPortOpen && areStrangers(blockage)) {
      return "Gossip has not told these nodes of each other. Drain the one that is left out, and"
          + " restart its Docker daemon";
    }
    String usual =
        isPortOpen
            ? "Checksum offload on the link may spoil tunnelled packets. "
                + offload(blockage)
                + ", and look for a firewall that inspects VXLAN"
            : firewall(blockage);
    return advertisedAddress(blockage)
        .or(() -> hypervisor(blockage))
        .map(cause -> cause + ". " + usual)
        .orElse(usual);
  }

  private String firewall(Blockage blockage) {
    ProbeScope scope = paths.scope();
    List<String> ports =
        blockage.ports(scope).stream()
            .map(port -> port.equals("esp") ? "ESP (IP protocol 50)" : port)
            .toList();
    Set<String> guarded = blockage.isMutual() ? blockage.nodes() : blockage.to();
    if (blockage.extent() == Blockage.Extent.CUT_OFF) {
      guarded = Set.of(blockage.cutOff());
    }
    String where =
        blockage.extent() == Blockage.Extent.EVERYWHERE
            ? "each of them"
            : Words.list(scope.names(guarded));
    String remedy =
        "A firewall rule is the usual cause. Allow "
            + Words.list(ports)
            + " between the nodes, on "
            + where
            + " and in any security group or router on the way";
    if (blockage.channels().contains(Channel.DATA)
        && scope.dataPort() != ProbeScope.USUAL_DATA_PORT) {
      remedy += ". This swarm's data-path port is " + scope.dataPort();
      remedy += ", so a rule for " + ProbeScope.USUAL_DATA_PORT + " does not cover it";
    }
    return remedy;
  }

  private Optional<String> advertisedAddress(Blockage blockage) {
    if (blockage.to().size() != 1 || !blockage.channels().contains(Channel.GOSSIP_TCP)) {
      return Optional.empty();
    }
    Member node = paths.scope().at(blockage.to().iterator().next()).orElseThrow();
    String seenFrom = paths.scope().seenFrom().getOrDefault(node.id(), "");
    boolean isSeenElsewhere =
        !Set.of("", "0.0.0.0", "127.0.0.1").contains(seenFrom) && !seenFrom.equals(node.address());
    if (!isSeenElsewhere
        && paths.origin(node.address()).map(Sent.Origin::ownsAddress).orElse(true)) {
      return Optional.empty();
    }
    return Optional.of(
        node.hostname()
            + " advertises "
            + node.address()
            + (isSeenElsewhere
                ? ", but reaches the managers from " + seenFrom
                : ", which none of its interfaces has")
            + ". Make it leave and join again with swarm_member, with an advertise_addr that its"
            + " peers can reach");
  }

  private Optional<String> hypervisor(Blockage blockage) {
    Set<String> guests = new TreeSet<>();
    for (String node : blockage.nodes()) {
      paths
          .origin(node)
          .filter(origin -> origin.vendor().toLowerCase(Locale.ROOT).contains("vmware"))
          .ifPresent(unused -> guests.add(node));
    }
    if (guests.isEmpty()
        || paths.scope().dataPort() != ProbeScope.USUAL_DATA_PORT
        || !Set.of(Channel.DATA, Channel.OVERLAY).containsAll(blockage.channels())) {
      return Optional.empty();
    }
    return Optional.of(
        "VMware, which runs "
            + Words.list(paths.scope().names(guests))
            + ", takes port "
            + ProbeScope.USUAL_DATA_PORT
            + " for its own VXLAN where NSX is in use. The cure is a new swarm with another"
            + " data_path_port");
  }

  private boolean areStrangers(Blockage blockage) {
    for (String node : blockage.nodes()) {
      Sent sent = paths.sent().get(node);
      if (sent != null && sent.strangers().stream().anyMatch(blockage.nodes()::contains)) {
        return true;
      }
    }
    return false;
  }

  private String offload(Blockage blockage) {
    Set<String> links = new TreeSet<>();
    blockage
        .nodes()
        .forEach(node -> paths.origin(node).ifPresent(origin -> links.add(origin.link())));
    links.remove("");
    return "Try \"ethtool -K "
        + (links.size() == 1 ? links.iterator().next() : "LINK")
        + " tx-checksum-ip-generic off\" on "
        + Words.list(paths.scope().names(blockage.nodes()));
  }
}

package swarmwright.probe;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import swarmwright.address.HostPort;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/**
 * The only nodes that a probe sends to, and what it tests.
 *
 * @param members in the order of their addresses, which are unique
 * @param seenFrom for each node record, by ID, the address that the managers see it connect from
 * @param dataPort 0 if no manager could say
 * @param overlayMtu the largest of any overlay
 * @param peers the addresses of one node's peers, if the scope was cut down for that node
 */
public record ProbeScope(
    List<Member> members,
    Map<String, String> seenFrom,
    int dataPort,
    int overlayMtu,
    List<Target> targets,
    Optional<Set<String>> peers) {
  public static final int USUAL_DATA_PORT = 4789;

  public ProbeScope(
      List<Member> members,
      Map<String, String> seenFrom,
      int dataPort,
      int overlayMtu,
      List<Target> targets) {
    this(members, seenFrom, dataPort, overlayMtu, targets, Optional.empty());
  }

  /**
   * Node records lack a worker's advertised address, so only addresses that gossip also lists are
   * used.
   */
  public static ProbeScope of(ClusterState cluster, int dataPort, List<Target> targets) {
    List<Member> members = new ArrayList<>();
    Map<String, String> seenFrom = new TreeMap<>();
    for (Node node : cluster.nodes()) {
      seenFrom.put(node.id(), node.address());
      Optional<HostPort> control = HostPort.parse(node.managerAddress());
      String address = control.map(HostPort::host).orElse(node.address());
      if (node.isReady() && cluster.peers().contains(address)) {
        members.add(new Member(node.id(), node.name(), address, address, control));
      }
    }
    int overlayMtu = 0;
    for (Network network : cluster.networks()) {
      if (network.spec().isOverlay()) {
        overlayMtu = Math.max(overlayMtu, network.spec().mtu());
      }
    }
    return new ProbeScope(
        sorted(members), seenFrom, dataPort == 0 ? USUAL_DATA_PORT : dataPort, overlayMtu, targets);
  }

  /** The scope when no manager answers, which may itself be due to a blocked path. */
  static ProbeScope withoutManager(List<Member> members) {
    return new ProbeScope(sorted(members), Map.of(), 0, NetworkSpec.USUAL_MTU, List.of());
  }

  /** Adds the addresses that nodes report themselves, ignoring nodes that are not in the swarm. */
  public ProbeScope with(Collection<Member> surveyed) {
    Map<String, Member> byId = new HashMap<>();
    members.forEach(member -> byId.put(member.id(), member));
    for (Member member : surveyed) {
      if (seenFrom.containsKey(member.id()) && !member.address().isEmpty()) {
        byId.put(member.id(), member);
      }
    }
    return new ProbeScope(sorted(byId.values()), seenFrom, dataPort, overlayMtu, targets);
  }

  private static List<Member> sorted(Collection<Member> members) {
    Map<String, Member> byAddress = new TreeMap<>();
    members.stream()
        .sorted(Comparator.comparing(Member::id))
        .forEach(member -> byAddress.putIfAbsent(member.address(), member));
    return List.copyOf(byAddress.values());
  }

  public Optional<Member> at(String address) {
    return members.stream().filter(member -> member.address().equals(address)).findFirst();
  }

  /** The nodes with which {@code self} tests every channel. The relation is symmetric. */
  public List<Member> peersOf(Member self) {
    if (peers.isPresent()) {
      return members.stream().filter(member -> peers.get().contains(member.address())).toList();
    }
    List<String> addresses = members.stream().map(Member::address).toList();
    return PeerSample.peers(addresses.indexOf(self.address()), members.size()).stream()
        .map(members::get)
        .toList();
  }

  /** Cuts the scope down to what {@code self} needs: itself, its peers and the managers. */
  public ProbeScope around(Member self) {
    Set<String> peerAddresses = new TreeSet<>(peersOf(self).stream().map(Member::address).toList());
    List<Member> kept =
        members.stream()
            .filter(
                each ->
                    each.equals(self)
                        || peerAddresses.contains(each.address())
                        || each.control().isPresent())
            .toList();
    Map<String, String> sources = new TreeMap<>(seenFrom);
    sources.keySet().retainAll(kept.stream().map(Member::id).toList());
    return new ProbeScope(kept, sources, dataPort, overlayMtu, targets, Optional.of(peerAddresses));
  }

  /** Returns the sorted hostnames of the nodes at these addresses. */
  public List<String> names(Collection<String> addresses) {
    return members.stream()
        .filter(member -> addresses.contains(member.address()))
        .map(Member::hostname)
        .sorted()
        .toList();
  }
}

package swarmwright.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.protocol.Words;
import swarmwright.swarm.Claims;

/**
 * The ranges in use, in address order, and their overlaps. A range that several nodes have is
 * listed once.
 */
final class AddressMap {
  private final Map<Claim, AuditedNetwork> owners = new HashMap<>();
  private final AddressSpace space;

  AddressMap(Evidence evidence, List<AuditedNetwork> networks, List<Claim> reserved) {
    List<Claim> claims = new ArrayList<>(reserved);
    for (AuditedNetwork network : networks) {
      Optional<Survey> node =
          network.copies().stream().map(AuditedNetwork.Copy::survey).findFirst();
      if (evidence.isGhost(network) || network.spec().isPlaceholder()) {
        continue;
      }
      String key = node.map(Survey::key).orElse("");
      for (Claim claim : Claims.of(network.spec(), key, node.map(Survey::hostname).orElse(""))) {
        // Macvlan and ipvlan networks share their parent's subnet by design.
        if (claim.kind() != Claim.Kind.OTHER_NETWORK) {
          claims.add(claim);
          owners.put(claim, network);
        }
      }
    }
    evidence.surveys().forEach(survey -> claims.addAll(Claims.ofRoutes(survey.report())));
    space = new AddressSpace(claims);
  }

  List<Finding> findings() {
    Map<String, List<Overlap>> overlaps = new LinkedHashMap<>();
    Set<Claim> visited = new HashSet<>();
    for (Claim claim : space.claims()) {
      for (Claim other : space.collisionsOf(claim)) {
        Overlap overlap =
            other.kind().compareTo(claim.kind()) < 0
                ? new Overlap(other, claim)
                : new Overlap(claim, other);
        if (visited.contains(other) && owners.containsKey(overlap.movable())) {
          String subject = overlap.movable().title() + " and " + overlap.fixed().title();
          overlaps.computeIfAbsent(subject, unused -> new ArrayList<>()).add(overlap);
        }
      }
      visited.add(claim);
    }
    return overlaps.entrySet().stream()
        .map(each -> finding(each.getKey(), each.getValue()))
        .toList();
  }

  private record Overlap(Claim movable, Claim fixed) {}

  private Finding finding(String subject, List<Overlap> overlaps) {
    Claim movable = overlaps.get(0).movable();
    List<String> nodes =
        hostnames(overlaps.stream().flatMap(each -> Stream.of(each.movable(), each.fixed())));
    String place = nodes.isEmpty() ? "" : " on " + Words.list(nodes);
    String remedy = Objects.requireNonNull(owners.get(movable)).remedy("a free subnet");
    return new Finding(
        Fault.SUBNET_OVERLAP,
        subject,
        nodes,
        "The " + movable.title() + " overlaps " + overlaps.get(0).fixed().title() + place,
        "Move " + movable.name() + ". " + remedy);
  }

  List<Map<String, Object>> describe() {
    Map<String, List<Claim>> groups = new LinkedHashMap<>();
    for (Claim claim : space.claims()) {
      groups.computeIfAbsent(claim.kind() + claim.title(), unused -> new ArrayList<>()).add(claim);
    }
    return groups.values().stream().map(this::row).toList();
  }

  private Map<String, Object> row(List<Claim> copies) {
    Set<String> overlaps = new TreeSet<>();
    for (Claim claim : copies) {
      space.collisionsOf(claim).stream()
          .filter(other -> owners.containsKey(claim) || owners.containsKey(other))
          .forEach(other -> overlaps.add(other.title()));
    }
    Claim first = copies.get(0);
    return new TreeMap<>(
        Map.of(
            "subnet", first.subnet().toString(),
            "kind", first.kind().name().toLowerCase(Locale.ROOT),
            "name", first.name(),
            "start", first.subnet().start(),
            "size", first.subnet().size(),
            "nodes", hostnames(copies.stream()),
            "overlaps", List.copyOf(overlaps)));
  }

  /** Returns one hostname for each node, even if two nodes have the same hostname. */
  private static List<String> hostnames(Stream<Claim> claims) {
    Map<String, String> nodes = new LinkedHashMap<>();
    claims
        .filter(claim -> !claim.node().isEmpty())
        .forEach(claim -> nodes.put(claim.node(), claim.hostname()));
    return List.copyOf(nodes.values());
  }
}

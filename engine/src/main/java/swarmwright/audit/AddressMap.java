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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.protocol.Words;
import swarmwright.swarm.Claims;

/**
 * Every range in use, in address order, and which of them collide. A range that several nodes have
 * is shown once.
 */
final class AddressMap {
  private final Map<Claim, AuditedNetwork> owners = new HashMap<>();
  private final AddressSpace space;

  AddressMap(Evidence evidence, List<AuditedNetwork> networks, List<Claim> reserved) {
    List<Claim> claims = new ArrayList<>(reserved);
    for (AuditedNetwork network : networks) {
      Optional<Survey> node =
          network.copies().stream().map(AuditedNetwork.Copy::survey).findFirst();
      // Macvlan and ipvlan networks share their parent's subnet by design.
      Claims.of(
              network.spec(),
              node.map(Survey::key).orElse(""),
              node.map(Survey::hostname).orElse(""))
          .stream()
          .filter(
              claim ->
                  claim.kind() != Claim.Kind.OTHER_NETWORK
                      && !evidence.isGhost(network)
                      && !network.spec().isPlaceholder())
          .forEach(
              claim -> {
                claims.add(claim);
                owners.put(claim, network);
              });
    }
    evidence.surveys().forEach(survey -> claims.addAll(Claims.ofRoutes(survey.report())));
    space = new AddressSpace(claims);
  }

  List<Finding> findings() {
    Map<String, List<Claim[]>> pairs = new LinkedHashMap<>();
    Set<Claim> seen = new HashSet<>();
    for (Claim claim : space.claims()) {
      space.collisionsOf(claim).stream()
          .filter(seen::contains)
          .map(
              outer ->
                  outer.kind().compareTo(claim.kind()) < 0
                      ? new Claim[] {outer, claim}
                      : new Claim[] {claim, outer})
          .filter(pair -> owners.containsKey(pair[0]))
          .forEach(
              pair ->
                  pairs
                      .computeIfAbsent(
                          pair[0].title() + " and " + pair[1].title(), unused -> new ArrayList<>())
                      .add(pair));
      seen.add(claim);
    }
    List<Finding> findings = new ArrayList<>();
    pairs.forEach(
        (subject, found) -> {
          Claim movable = found.get(0)[0];
          List<String> nodes = hostnames(found.stream().flatMap(Stream::of));
          findings.add(
              new Finding(
                  Fault.SUBNET_OVERLAP,
                  subject,
                  nodes,
                  "The "
                      + movable.title()
                      + " overlaps "
                      + found.get(0)[1].title()
                      + (nodes.isEmpty() ? "" : " on " + Words.list(nodes)),
                  "Move "
                      + movable.name()
                      + ". "
                      + Objects.requireNonNull(owners.get(movable)).remedy("a free subnet")));
        });
    return findings;
  }

  List<Map<String, Object>> describe() {
    return space.claims().stream()
        .collect(
            Collectors.groupingBy(
                claim -> claim.kind() + claim.title(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .<Map<String, Object>>map(
            same -> {
              Claim first = same.get(0);
              return new TreeMap<>(
                  Map.of(
                      "subnet",
                      first.subnet().toString(),
                      "kind",
                      first.kind().name().toLowerCase(Locale.ROOT),
                      "name",
                      first.name(),
                      "start",
                      first.subnet().start(),
                      "size",
                      first.subnet().size(),
                      "nodes",
                      hostnames(same.stream()),
                      "overlaps",
                      same.stream()
                          .flatMap(
                              claim ->
                                  space.collisionsOf(claim).stream()
                                      .filter(
                                          other ->
                                              owners.containsKey(claim)
                                                  || owners.containsKey(other)))
                          .map(Claim::title)
                          .distinct()
                          .sorted()
                          .toList()));
            })
        .toList();
  }

  /** One for each node, though two may be alike. */
  private static List<String> hostnames(Stream<Claim> claims) {
    Map<String, String> nodes = new LinkedHashMap<>();
    claims
        .filter(claim -> !claim.node().isEmpty())
        .forEach(claim -> nodes.put(claim.node(), claim.hostname()));
    return List.copyOf(nodes.values());
  }
}

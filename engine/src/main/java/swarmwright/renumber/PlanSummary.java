package swarmwright.renumber;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.Rebuild;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Verdict;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedContainer;
import swarmwright.swarm.NetworkCopy;

/**
 * What a plan means, for the people who approve it.
 *
 * @param addressMap every range of Docker's, whether it moves or not
 * @param toUpdate what is written down outside Docker, and so is left to the operator
 */
public record PlanSummary(
    List<Range> addressMap,
    List<Impact> services,
    List<String> risks,
    List<String> toUpdate,
    Optional<List<Verdict>> verdicts) {
  static final PlanSummary NONE =
      new PlanSummary(List.of(), List.of(), List.of(), List.of(), Optional.empty());

  /** {@code nodes} is empty for a network of the swarm's. */
  public record Range(
      String network, List<String> nodes, String before, String after, boolean stays) {}

  static PlanSummary of(Plan plan, SwarmSnapshot snapshot) {
    List<String> risks = new ArrayList<>(plan.warnings());
    Set<String> toUpdate = new LinkedHashSet<>();
    for (PlannedChange part : plan.parts()) {
      List<NetworkTransition> transitions = new ArrayList<>(part.change().transitions());
      if (part.change() instanceof Rebuild rebuild) {
        rebuild.daemon().flatMap(DaemonEdit::transition).ifPresent(transitions::add);
      } else if (part.change() instanceof NetworkChange change) {
        change.networks().forEach(one -> fixedAddresses(one, toUpdate));
      }
      for (NetworkTransition transition : transitions) {
        transition
            .from()
            .ifPresent(old -> transition.to().ifPresent(next -> note(old, next, risks, toUpdate)));
      }
    }
    return new PlanSummary(
        addressMap(plan, snapshot),
        Impact.of(plan, snapshot.cluster()),
        risks.stream().distinct().toList(),
        List.copyOf(toUpdate),
        Optional.of(plan.verdicts()));
  }

  /** Such as "10.0.0.0/24, MTU 1400". */
  static String brief(NetworkSpec network) {
    String subnets = network.pools().isEmpty() ? "picked by Docker" : Words.list(network.subnets());
    return subnets + (network.mtu() == NetworkSpec.USUAL_MTU ? "" : ", MTU " + network.mtu());
  }

  private static String title(NetworkSpec network) {
    return network.name().equals(Network.DOCKER0) ? "docker0" : network.name();
  }

  private static void note(
      NetworkSpec old, NetworkSpec next, List<String> risks, Set<String> toUpdate) {
    if (old.subnets().equals(next.subnets())
        || old.subnets().isEmpty()
        || next.subnets().isEmpty()) {
      return;
    }
    if (old.isBridge()
        && next.subnets().get(0).prefixLength() > old.subnets().get(0).prefixLength()) {
      risks.add(
          title(old)
              + " shrinks from a /"
              + old.subnets().get(0).prefixLength()
              + " to a /"
              + next.subnets().get(0).prefixLength()
              + ". A Linux bridge takes at most 1,023 containers, which a /21 holds.");
    }
    Map.of("com.docker.stack.namespace", "stack", "com.docker.compose.project", "Compose project")
        .forEach(
            (label, kind) -> {
              if (old.labels().containsKey(label)) {
                toUpdate.add(
                    "If the file of "
                        + kind
                        + " "
                        + old.labels().get(label)
                        + " gives network "
                        + old.name()
                        + " the subnet "
                        + Words.list(old.subnets())
                        + ", change that to "
                        + Words.list(next.subnets())
                        + ".");
              }
            });
  }

  private static void fixedAddresses(Replacement one, Set<String> toUpdate) {
    for (SavedContainer was : one.before()) {
      for (SavedContainer will : one.after()) {
        if (was.id().equals(will.id())
            && !was.choices().fixedAddresses().equals(will.choices().fixedAddresses())) {
          toUpdate.add(
              "Container "
                  + was.name()
                  + " has the fixed address "
                  + Words.list(will.choices().fixedAddresses())
                  + " in place of "
                  + Words.list(was.choices().fixedAddresses())
                  + " on "
                  + one.network()
                  + ". Update whatever creates it or uses that address.");
        }
      }
    }
  }

  private static List<Range> addressMap(Plan plan, SwarmSnapshot snapshot) {
    Map<String, NetworkTransition> transitions = new HashMap<>();
    Map<String, DaemonEdit> edits = new HashMap<>();
    for (PlannedChange part : plan.parts()) {
      part.change()
          .transitions()
          .forEach(
              transition ->
                  transition
                      .from()
                      .or(transition::to)
                      .ifPresent(
                          spec -> transitions.put(part.host() + "/" + spec.name(), transition)));
      if (part.change() instanceof Rebuild rebuild) {
        rebuild.daemon().ifPresent(edit -> edits.put(part.host(), edit));
      }
    }
    Map<List<String>, List<String>> rows = new LinkedHashMap<>();
    BiFunction<String, NetworkSpec, List<String>> row =
        (host, spec) -> {
          NetworkTransition transition =
              transitions.getOrDefault(
                  host + "/" + spec.name(),
                  new NetworkTransition("", Optional.of(spec), Optional.of(spec)));
          return List.of(
              title(spec),
              transition.from().map(PlanSummary::brief).orElse("none"),
              transition.to().map(PlanSummary::brief).orElse("none"));
        };
    snapshot
        .ingress()
        .or(
            () ->
                transitions.values().stream()
                    .flatMap(transition -> transition.to().stream())
                    .filter(NetworkSpec::ingress)
                    .findFirst())
        .ifPresent(spec -> rows.put(row.apply("", spec), List.of()));
    snapshot
        .overlays()
        .forEach(
            overlay -> overlay.spec().ifPresent(spec -> rows.put(row.apply("", spec), List.of())));
    snapshot
        .hosts()
        .forEach(
            (name, host) -> {
              List<List<String>> own = new ArrayList<>();
              Optional<DaemonEdit> edit = Optional.ofNullable(edits.get(name));
              host.node().gwbridge().ifPresent(bridge -> own.add(row.apply(name, bridge.spec())));
              host.node()
                  .docker0()
                  .map(NetworkCopy::spec)
                  .ifPresent(
                      old -> {
                        NetworkSpec next =
                            edit.flatMap(DaemonEdit::transition)
                                .flatMap(NetworkTransition::to)
                                .orElse(old);
                        own.add(
                            List.of(
                                title(old),
                                brief(old),
                                brief(
                                    next.withMtu(
                                        edit.map(each -> each.after().mtu())
                                            .filter(mtu -> mtu != 0)
                                            .orElse(old.mtu())))));
                      });
              snapshot
                  .bridgesOf(name)
                  .forEach(
                      bridge -> bridge.spec().ifPresent(spec -> own.add(row.apply(name, spec))));
              edit.filter(each -> !each.before().addressPools().equals(each.after().addressPools()))
                  .ifPresent(
                      each ->
                          own.add(
                              List.of(
                                  "new local networks",
                                  pools(each.before()),
                                  pools(each.after()))));
              own.forEach(
                  key ->
                      rows.computeIfAbsent(key, unused -> new ArrayList<>())
                          .add(host.node().hostname()));
            });
    List<Range> map = new ArrayList<>();
    rows.forEach(
        (key, nodes) ->
            map.add(
                new Range(
                    key.get(0), nodes, key.get(1), key.get(2), key.get(1).equals(key.get(2)))));
    return map;
  }

  private static String pools(DaemonSettings settings) {
    return settings.addressPools().isEmpty()
        ? "Docker's own pools"
        : Words.list(settings.addressPools());
  }
}

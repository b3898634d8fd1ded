package swarmwright.renumber;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  /** The labels that name what has deployed a network. */
  private static final Map<String, String> OWNERS =
      Map.of(
          "com.docker.stack.namespace", "stack", "com.docker.compose.project", "Compose project");

  static final PlanSummary NONE =
      new PlanSummary(List.of(), List.of(), List.of(), List.of(), Optional.empty());

  /** {@code nodes} is empty for a network of the swarm's. */
  public record Range(
      String network, List<String> nodes, String before, String after, boolean stays) {}

  public static PlanSummary of(Plan plan, SwarmSnapshot snapshot) {
    List<String> risks = new ArrayList<>(plan.warnings());
    Set<String> toUpdate = new LinkedHashSet<>();
    for (PlannedChange planned : plan.changes()) {
      List<NetworkTransition> transitions = new ArrayList<>(planned.change().transitions());
      if (planned.change() instanceof Rebuild rebuild) {
        rebuild.daemon().flatMap(DaemonEdit::transition).ifPresent(transitions::add);
      } else if (planned.change() instanceof NetworkChange change) {
        change.networks().forEach(one -> fixedAddresses(one, toUpdate));
      }
      for (NetworkTransition transition : transitions) {
        transition
            .from()
            .ifPresent(old -> transition.to().ifPresent(next -> note(old, next, risks, toUpdate)));
      }
    }
    return new PlanSummary(
        RangeTable.of(plan, snapshot),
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

  static String title(NetworkSpec network) {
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
    for (Map.Entry<String, String> owner : OWNERS.entrySet()) {
      String name = old.labels().get(owner.getKey());
      if (name != null) {
        toUpdate.add(
            String.format(
                "If the file of %s %s gives network %s the subnet %s, change that to %s.",
                owner.getValue(),
                name,
                old.name(),
                Words.list(old.subnets()),
                Words.list(next.subnets())));
      }
    }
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
}

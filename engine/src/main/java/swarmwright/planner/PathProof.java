package swarmwright.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.path.Member;
import swarmwright.path.Reliance;
import swarmwright.path.Roster;
import swarmwright.plan.Act;
import swarmwright.plan.Act.CollectProbes;
import swarmwright.plan.Act.ProvePaths;
import swarmwright.plan.Act.RequirePaths;
import swarmwright.plan.Act.SendProbes;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.plan.Swap;

/**
 * Puts a probe before a run and after it. The first refuses a plan that needs a broken path, and
 * the second proves that each path that worked still does.
 */
public final class PathProof {
  private PathProof() {}

  /** Unfinished work has ports withdrawn or a node drained, and is not kept waiting by a probe. */
  public static boolean appliesTo(Plan plan) {
    return plan.parts().stream()
        .filter(part -> part.resumes().isEmpty())
        .flatMap(part -> part.steps().stream())
        .anyMatch(step -> step.act().changes());
  }

  /** For an engine that is not on a node, and so cannot send from one. */
  public static Plan impossible(Plan plan) {
    return plan.with(
        plan.parts(),
        List.of(
            "The paths between the nodes are not checked: that needs tasks that run on the"
                + " nodes."));
  }

  public static Plan around(Plan plan, Roster roster) {
    if (roster.members().size() < 2) {
      return plan;
    }
    List<Part> parts = new ArrayList<>(plan.parts());
    int resumed = plan.resumedParts();
    Reliance reliance = reliance(parts.subList(resumed, parts.size()), roster);
    parts.add(
        resumed,
        probe(roster, new RequirePaths(roster, reliance), "Check the paths that this plan needs"));
    parts.add(
        probe(
            roster,
            new ProvePaths(roster, reliance),
            "Prove that each path that worked still does"));
    return plan.with(parts, List.of());
  }

  private static Part probe(Roster roster, Act verdict, String description) {
    return Part.of(
        new Change.Checkup("probe the paths"),
        List.of(
            Step.onEveryNode(new SendProbes(roster), "Send packets between the nodes"),
            Step.onEveryNode(new CollectProbes(roster), "See which packets have arrived"),
            Step.onManager(verdict, description)));
  }

  private static Reliance reliance(List<Part> parts, Roster roster) {
    Set<String> nodes = new TreeSet<>();
    boolean movesTasks = false;
    int mtu = 0;
    for (Part part : parts) {
      if (part.change() instanceof Rebuild rebuild && rebuild.isDisruptive()) {
        for (Member member : roster.members()) {
          if (rebuild.ids().contains(member.id())) {
            nodes.add(member.address());
          }
        }
        movesTasks |= rebuild.drain().filter(drain -> !drain.running().isEmpty()).isPresent();
      } else if (part.change() instanceof NetworkChange change) {
        for (Swap swap : change.swaps().stream().filter(PathProof::makesOverlay).toList()) {
          if (change.isReliedOn()) {
            roster.members().forEach(member -> nodes.add(member.address()));
          }
          movesTasks |= !change.services().isEmpty();
          int wanted = Roster.mtuOf(swap.to().orElseThrow());
          if (wanted > swap.from().map(Roster::mtuOf).orElse(0)) {
            mtu = Math.max(mtu, wanted);
          }
        }
      }
    }
    return new Reliance(nodes, movesTasks, mtu);
  }

  private static boolean makesOverlay(Swap swap) {
    return (swap.removes() || swap.from().isEmpty())
        && swap.to().filter(network -> network.driver().equals("overlay")).isPresent();
  }
}

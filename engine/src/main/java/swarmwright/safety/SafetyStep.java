package swarmwright.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.observe.Observer;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/**
 * The steps of the comparison. In both, {@code touched} are the hostnames of the nodes whose
 * bridges or containers change.
 */
public sealed interface SafetyStep extends StepKind {
  record NoteServers(Set<String> touched) implements SafetyStep, Check {
    @Override
    public void perform(StepContext context) {
      new ServerComparison(context).note(touched);
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return Optional.of(new NoteServers(among(touched, node)));
    }
  }

  record CompareServers(Set<String> touched, Expected expected) implements SafetyStep, Check {
    @Override
    public void perform(StepContext context) {
      new ServerComparison(context).compare(touched, expected);
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {

      Map<String, Set<String>> images = new TreeMap<>();
      // The node goes by its hostname, which outlasts a rejoin.
      swarm.get().nodes().stream()
          .filter(each -> each.hostname().equals(node.hostname()))
          .flatMap(each -> swarm.get().servicesOn(each.id()).stream())
          .map(Service::id)
          .filter(expected.images()::containsKey)
          .forEach(id -> images.put(id, expected.images().get(id)));
      return Optional.of(
          new CompareServers(
              among(touched, node),
              new Expected(
                  expected.accepted(),
                  expected.disconnected(),
                  images,
                  expected.reserved(),
                  expected.known())));
    }

    @Override
    public Notes notesFor(String host, Member node, Notes all) {
      return all.only(ServerComparison.BEFORE, List.of(host));
    }

    @Override
    public Optional<String> proof(Notes notes) {
      return Optional.of("Verified that each server is otherwise as it was");
    }
  }

  /** A node that joins meanwhile was in no survey, and may have networks in a reserved range. */
  record CompareMembers(List<String> hostnames) implements SafetyStep, Check {
    @Override
    public void perform(StepContext context) {
      List<String> joined = new ArrayList<>();
      context.observer().cluster(Observer.Depth.NETWORKS_AND_NODES).nodes().stream()
          .filter(Node::isReady)
          .forEach(node -> joined.add(node.hostname()));
      hostnames.forEach(joined::remove);
      if (!joined.isEmpty()) {
        throw new Failure(
            ErrorCode.SERVER_CHANGED,
            "The swarm has gained "
                + Words.some("node", joined)
                + " during the run, whose own networks were neither moved nor checked. Run this"
                + " again with every node.");
      }
    }
  }

  private static Set<String> among(Set<String> hostnames, Member node) {
    return hostnames.contains(node.hostname()) ? Set.of(node.hostname()) : Set.of();
  }
}

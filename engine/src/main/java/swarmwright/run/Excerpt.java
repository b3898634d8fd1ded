package swarmwright.run;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import swarmwright.cluster.ClusterState;
import swarmwright.docker.Node;
import swarmwright.path.Member;
import swarmwright.path.Roster;
import swarmwright.plan.Act;
import swarmwright.plan.Act.CollectProbes;
import swarmwright.plan.Act.CompareServers;
import swarmwright.plan.Act.ConnectContainers;
import swarmwright.plan.Act.DisconnectContainers;
import swarmwright.plan.Act.NoteServers;
import swarmwright.plan.Act.SendProbes;
import swarmwright.plan.Change;
import swarmwright.plan.Detour;
import swarmwright.plan.Expected;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;

/** Cuts a step for every node down to one node's share, whose size is not the swarm's. */
final class Excerpt {
  private final Change change;
  private final Step step;

  /**
   * The IDs of the services that have a task on a node, by its hostname, which outlasts a rejoin.
   */
  private final Map<String, Set<String>> services = new HashMap<>();

  /** The {@code swarm} is read only for a step that needs it. */
  Excerpt(Change change, Step step, Supplier<ClusterState> swarm) {
    this.change = withoutUsers(change);
    this.step = step;
    if (step.act() instanceof CompareServers) {
      ClusterState cluster = swarm.get();
      for (Node node : cluster.nodes()) {
        Set<String> own = services.computeIfAbsent(node.hostname(), unused -> new HashSet<>());
        cluster.servicesOn(node.id()).forEach(service -> own.add(service.id()));
      }
    }
  }

  /** Empty if the step holds nothing for this node. */
  Optional<Part> of(Member node) {
    return share(step.act(), node)
        .map(act -> new Step(act, step.location(), step.description(), List.of()))
        .map(own -> Part.of(change, List.of(own)));
  }

  /** The addresses of the nodes whose probes the excerpt looks for. */
  static List<String> neighbours(Part excerpt) {
    return excerpt.steps().get(0).act() instanceof CollectProbes step
        ? step.roster().members().stream().map(Member::address).toList()
        : List.of();
  }

  private Optional<Act> share(Act act, Member node) {
    if (act instanceof SendProbes whole) {
      return around(whole.roster(), node).map(SendProbes::new);
    } else if (act instanceof CollectProbes whole) {
      return around(whole.roster(), node).map(CollectProbes::new);
    } else if (act instanceof ConnectContainers whole) {
      return on(node, whole.containers()).map(own -> new ConnectContainers(whole.network(), own));
    } else if (act instanceof DisconnectContainers whole) {
      return on(node, whole.containers())
          .map(own -> new DisconnectContainers(whole.network(), own));
    } else if (act instanceof NoteServers whole) {
      return Optional.of(new NoteServers(among(whole.touched(), node)));
    } else if (act instanceof CompareServers whole) {
      Expected all = whole.expected();
      Map<String, Set<String>> images = new TreeMap<>(all.images());
      images.keySet().retainAll(services.getOrDefault(node.hostname(), Set.of()));
      return Optional.of(
          new CompareServers(
              among(whole.touched(), node),
              new Expected(all.accepted(), all.disconnected(), images, all.reserved())));
    }
    return Optional.of(act);
  }

  private static Set<String> among(Set<String> hostnames, Member node) {
    return hostnames.contains(node.hostname()) ? Set.of(node.hostname()) : Set.of();
  }

  private static Optional<Roster> around(Roster roster, Member node) {
    return roster.at(node.address()).map(roster::around);
  }

  private static Optional<List<SavedContainer>> on(Member node, List<SavedContainer> all) {
    return Optional.of(all.stream().filter(each -> each.nodeId().equals(node.id())).toList())
        .filter(own -> !own.isEmpty());
  }

  /**
   * A node needs the networks, and the ports that it is to steer. Services are a manager's work.
   */
  private static Change withoutUsers(Change change) {
    if (!(change instanceof NetworkChange whole)) {
      return change;
    }
    return new NetworkChange(
        whole.networks().stream()
            .map(
                one ->
                    new Replacement(
                        one.network(), one.recreates(), one.swap(), List.of(), List.of()))
            .toList(),
        whole.strategy(),
        List.of(),
        List.of(),
        whole.detour().map(Excerpt::portsOnly));
  }

  private static Detour portsOnly(Detour way) {
    return new Detour(
        way.range(),
        List.of(),
        way.routes().isEmpty()
            ? List.of()
            : List.of(new Detour.Route("", "", way.steering().ports())),
        List.of(),
        way.peers());
  }
}

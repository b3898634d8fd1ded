package swarmwright.renumber;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Unfinished;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.Strategy;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.Observation;
import swarmwright.swarm.SwarmPools;

/**
 * Every network that Docker owns in a swarm, as the managers and the nodes' surveys report them.
 *
 * @param hosts by their names in the play, or their addresses
 * @param unread the hosts that could not be surveyed, with the reason
 * @param journal the swarm's
 * @param pools where the swarm takes new overlays' subnets from
 */
public record SwarmSnapshot(
    Observation seen,
    Map<String, HostSurvey> hosts,
    Map<String, String> unread,
    Optional<Unfinished> journal,
    SwarmPools pools,
    String swarmId) {
  /**
   * A network other than the ingress network, docker0 and the gateway bridges.
   *
   * @param spec as it is, or as unfinished work will leave it
   * @param host empty for an overlay
   */
  record ListedNetwork(String name, Optional<NetworkSpec> spec, boolean isMidway, String host) {}

  public ClusterState cluster() {
    return seen.cluster().orElseThrow();
  }

  /** The swarm's unfinished work, and then that of each node. */
  public List<Unfinished> unfinished() {
    return Stream.concat(
            journal.stream(),
            hosts.values().stream().flatMap(host -> host.journals().values().stream()))
        .toList();
  }

  public HostSurvey host(String name) {
    return Objects.requireNonNull(hosts.get(name));
  }

  private List<Replacement> begun() {
    return journal.map(Unfinished::change).orElse(null) instanceof NetworkChange change
        ? change.networks()
        : List.of();
  }

  /**
   * Whether the node's rebuild has begun. Both journals count, because the swarm's is written
   * before the node's.
   */
  boolean isRebuilding(HostSurvey host) {
    return host.journals().containsKey(Network.GWBRIDGE)
        || journal.stream()
            .flatMap(work -> work.changes().stream())
            .anyMatch(begun -> begun.nodeIds().contains(host.node().id()));
  }

  boolean isIngressMidway() {
    return begun().stream().anyMatch(one -> one.network().isIngress());
  }

  public Optional<NetworkSpec> ingress() {
    return isIngressMidway()
        ? begun().get(0).transition().to()
        : cluster().ingress().map(Network::spec);
  }

  List<ListedNetwork> overlays() {
    Map<String, ListedNetwork> all = new TreeMap<>();
    for (Network network : cluster().networks()) {
      if (network.spec().isOverlay()
          && !network.isIngress()
          && !network.spec().isPlaceholder()
          && !network.spec().labels().containsKey(Container.OWN_LABEL)) {
        all.put(
            network.name(),
            new ListedNetwork(network.name(), Optional.of(network.spec()), false, ""));
      }
    }
    for (Replacement begun : begun()) {
      String name = begun.network().name();
      if (!begun.network().isIngress()) {
        all.put(name, new ListedNetwork(name, begun.transition().to(), true, ""));
      }
    }
    return List.copyOf(all.values());
  }

  List<ListedNetwork> bridgesOf(String host) {
    Map<String, ListedNetwork> all = new TreeMap<>();
    for (NetworkCopy network : host(host).node().networks()) {
      NetworkSpec spec = network.spec();
      if (spec.isBridge() && !spec.isSwarmScoped()) {
        all.put(spec.name(), new ListedNetwork(spec.name(), Optional.of(spec), false, host));
      }
    }
    for (Map.Entry<String, Unfinished> work : host(host).journals().entrySet()) {
      Optional<NetworkSpec> aim =
          work.getValue().change().replaces().flatMap(NetworkTransition::to);
      all.put(work.getKey(), new ListedNetwork(work.getKey(), aim, true, host));
    }
    all.keySet().removeAll(List.of(Network.GWBRIDGE, Network.DOCKER0));
    return List.copyOf(all.values());
  }

  /** The containers of every node, for an overlay. */
  Inventory inventory() {
    List<Container> containers = new ArrayList<>();
    Map<String, Map<String, Endpoints.Choices>> choices = new HashMap<>();
    Map<String, String> nodeIds = new HashMap<>();
    int apiMinor = Integer.MAX_VALUE;
    for (HostSurvey host : hosts.values()) {
      for (Container container : host.containers()) {
        if (!container.isTask()) {
          containers.add(container);
          nodeIds.put(container.id(), host.node().id());
        }
      }
      choices.putAll(host.choices());
      apiMinor = Math.min(apiMinor, host.apiMinor());
    }
    return new Inventory(apiMinor, List.of(), containers, choices, nodeIds);
  }

  /** {@code shared} is {@link #inventory}. */
  NetworkIntent intentFor(
      ListedNetwork network,
      DesiredNetwork desired,
      boolean force,
      Strategy strategy,
      List<String> reserved,
      Inventory shared) {
    if (network.host().isEmpty()) {
      return new NetworkIntent(
          new NetworkRef(network.name(), false, true),
          desired,
          force,
          strategy,
          reserved,
          Optional.of(shared),
          Optional.empty(),
          Optional.empty());
    }
    HostSurvey host = host(network.host());
    return new NetworkIntent(
        new NetworkRef(network.name(), false, false, host.node().hostname()),
        desired,
        force,
        strategy,
        reserved,
        Optional.of(host.inventory()),
        Optional.ofNullable(host.journals().get(network.name())),
        Optional.of(new NetworkIntent.Home(network.host(), host.node())));
  }

  public BridgeIntent intentFor(
      String name,
      DesiredNetwork desired,
      BridgeIntent.Rules rules,
      Optional<DaemonSettings> daemon) {
    HostSurvey host = host(name);
    return new BridgeIntent(
        name,
        host.survey(),
        desired,
        rules,
        seen.ingressId(),
        Optional.ofNullable(host.journals().get(Network.GWBRIDGE)),
        Optional.of(new BridgeIntent.Daemon(host.daemon(), daemon)),
        Optional.empty());
  }
}

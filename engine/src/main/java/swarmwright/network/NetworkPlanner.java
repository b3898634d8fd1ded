package swarmwright.network;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.detour.DetourGuards;
import swarmwright.detour.DetourLayout;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.RunScope;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedContainer;
import swarmwright.services.Strategy;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** Decides what a request means for one network other than a gateway bridge. */
public final class NetworkPlanner implements Proposal {
  private final NetworkIntent asked;
  private final RunScope run;
  private final Observation seen;
  private final Obstacles obstacles = new Obstacles();
  private final Optional<Network> present;
  private final Optional<NetworkChange> journalled;
  private final Optional<Replacement> unfinished;
  private final Replacement own;
  private final NetworkChange change;
  private final List<Step> steps;
  private final AddressMove move;

  public NetworkPlanner(
      NetworkIntent asked, RunScope run, Observation seen, Optional<Unfinished> journal) {
    this.asked = asked;
    this.run = run;
    this.seen = seen;
    Optional<Unfinished> found =
        asked.journal().or(() -> journal).filter(each -> shareOf(each).isPresent());
    found.ifPresent(
        each ->
            obstacles.warn(
                each.account() + " Unless it still runs, this request takes that work over."));
    journalled = found.map(each -> (NetworkChange) each.change());
    unfinished = found.flatMap(this::shareOf);
    present = find(unfinished.map(Replacement::network).orElse(asked.network()));
    change = unfinished.map(this::resumed).orElseGet(this::fresh);
    own = change.first();
    steps = NetworkProcedure.of(change, network -> present.isPresent(), unfinished.isPresent());
    move = AddressMove.of(own.transition(), present.map(Network::spec), node());
  }

  public NodeState node() {
    return asked.home().map(NetworkIntent.Home::node).orElse(seen.own());
  }

  /** The network as it is, or as unfinished work will leave it. */
  public Optional<NetworkSpec> basis() {
    return unfinished.map(begun -> begun.transition().to()).orElse(present.map(Network::spec));
  }

  public Demand demand() {
    Optional<ClusterState> cluster = seen.cluster().filter(unused -> own.network().inSwarm());
    if (cluster.isEmpty() || present.isEmpty()) {
      return Demand.ofGwbridge(own.before().size());
    }
    List<Service> users = cluster.get().usersOf(present.get());
    int tasks =
        (int)
            cluster.get().tasks().stream()
                .filter(task -> task.isWanted() && task.isOn(present.get().id()))
                .count();
    int wanted =
        Math.max(tasks, users.stream().mapToInt(service -> service.spec().replicas()).sum());
    int nodes = cluster.get().nodes().size();
    return Demand.ofOverlay(
        present.get().isIngress() ? nodes : Math.min(nodes, wanted), users.size(), wanted);
  }

  public List<String> fixedAddresses() {
    return own.before().stream().flatMap(each -> each.choices().fixedAddresses().stream()).toList();
  }

  /** Only a run that has every network in hand can take over a change of several. */
  private Optional<Replacement> shareOf(Unfinished work) {
    if (work.change() instanceof NetworkChange begun
        && (begun.networks().size() == 1 || run.isOfWholeSwarm())) {
      return begun.networks().stream()
          .filter(
              each ->
                  each.concerns(asked.network())
                      && (asked.home().isEmpty() || !each.network().inSwarm()))
          .findFirst();
    }
    return Optional.empty();
  }

  /** The cluster's copy counts, and never a ghost. */
  private Optional<Network> find(NetworkRef network) {
    Stream<Network> listed =
        asked.inventory().stream()
            .flatMap(inventory -> inventory.networks().stream())
            .filter(each -> !each.isSwarmScoped() || seen.cluster().isEmpty());
    List<Network> all =
        Stream.concat(
                seen.cluster().stream().flatMap(cluster -> cluster.networks().stream()), listed)
            .toList();
    return asked.desired() instanceof DeclaredNetwork task && unfinished.isEmpty()
        ? Inventory.network(task.name(), all)
        : all.stream().filter(each -> network.is(each.spec())).findFirst();
  }

  private NetworkChange fresh() {
    Optional<NetworkSpec> current = present.map(Network::spec);
    Optional<NetworkSpec> old = current.map(NetworkSpec::definition);
    boolean replaces = !asked.desired().isMetBy(current) || (asked.force() && present.isPresent());
    List<Service> users =
        present
            .filter(unused -> replaces)
            .flatMap(doomed -> seen.cluster().map(cluster -> cluster.usersOf(doomed)))
            .orElse(List.of());
    boolean recreates = replaces && asked.desired().target(current, new Obstacles()).isPresent();
    List<SavedContainer> before =
        ContainerMoves.members(asked, present).stream()
            .map(
                each ->
                    recreates
                        ? ContainerMoves.restartingIfBound(
                            each, present.orElseThrow(), node(), seen.servers())
                        : each)
            .toList();
    List<SavedContainer> after = ContainerMoves.wanted(asked, before, obstacles);
    Optional<NetworkSpec> target =
        !replaces
            ? old
            : asked.desired() instanceof DeclaredNetwork task
                ? task.target(current, !users.isEmpty(), after, obstacles)
                : asked.desired().target(current, obstacles);
    // Services cannot be put back without a network, so for them even one that was never allocated
    // is restored.
    NetworkTransition transition =
        new NetworkTransition(
            present.filter(unused -> replaces).map(Network::id).orElse(""),
            old.filter(
                unused ->
                    present.get().isAllocated() || !users.isEmpty() || !present.get().isIngress()),
            target);
    List<NetworkSpec> sides = Stream.concat(old.stream(), target.stream()).toList();
    // The mesh of a network that is as wished is repaired by swarm_ingress alone.
    boolean isIngress =
        asked.desired() instanceof DeclaredNetwork
            ? replaces && sides.stream().anyMatch(NetworkSpec::ingress)
            : asked.network().isIngress();
    NetworkRef network =
        new NetworkRef(
            asked.network().name(),
            isIngress,
            isIngress || sides.stream().anyMatch(NetworkSpec::isSwarmScoped),
            asked.network().hostname());
    boolean keepsDriver = sides.stream().map(NetworkSpec::driver).distinct().count() == 1;
    Replacement one =
        new Replacement(
            network,
            transition.removes() && target.isPresent(),
            transition,
            before,
            keepsDriver ? carried(after, transition) : ContainerMoves.withoutMacAddresses(after));
    NetworkChange proposal =
        new NetworkChange(
            List.of(one), replaces ? asked.strategy() : Strategy.REFUSE, List.of(), List.of());
    return DetourLayout.plan(
        seen.cluster().map(cluster -> ServiceGuards.save(proposal, cluster)).orElse(proposal),
        seen,
        asked.reserved());
  }

  private NetworkChange resumed(Replacement begun) {
    NetworkTransition transition =
        begun
            .transition()
            .aimedAt(
                asked.desired().aimOf(begun.transition(), obstacles), present.map(NetworkCopy::of));
    List<SavedContainer> after =
        asked.inventory().isEmpty()
            ? begun.after()
            : ContainerMoves.wanted(asked, begun.before(), obstacles);
    return journalled
        .orElseThrow()
        .with(List.of(begun.with(transition, carried(after, transition))));
  }

  private List<SavedContainer> carried(
      List<SavedContainer> containers, NetworkTransition transition) {
    if (!(asked.desired() instanceof ExactNetwork)
        || asked.inventory().isEmpty()
        || transition.from().isEmpty()
        || transition.to().isEmpty()) {
      return containers;
    }
    UnaryOperator<String> move =
        address -> transition.from().get().carry(address, transition.to().get());
    return containers.stream()
        .map(each -> each.with(each.choices().withFixedAddresses(move)))
        .toList();
  }

  private boolean replaces() {
    return own.transition().removes() || (present.isEmpty() && own.transition().to().isPresent());
  }

  @Override
  public String summary() {
    return change.summary();
  }

  @Override
  public Optional<PlannedChange> part() {
    boolean isNeeded =
        unfinished.isPresent()
            || replaces()
            || (change.hasIngress() ? lacksMesh() : !steps.isEmpty())
            || ContainerMoves.differ(own);
    return isNeeded
        ? Optional.of(
            new PlannedChange(
                change,
                steps,
                asked.home().map(NetworkIntent.Home::host).orElse(""),
                journalled.map(Change.class::cast),
                false))
        : Optional.empty();
  }

  /** Whether a node that is up has yet to join. One that is broken needs a rebuild instead. */
  private boolean lacksMesh() {
    Optional<String> id = present.map(Network::id);
    return id.isPresent()
        && seen.cluster().stream()
            .flatMap(cluster -> cluster.verdicts(seen.nodes()).stream())
            .anyMatch(
                verdict ->
                    verdict.node().isReady()
                        && verdict.fault().isPresent()
                        && Optional.ofNullable(seen.nodes().get(verdict.node().id()))
                            .map(node -> new Diagnosis(node, id).faults().isEmpty())
                            .orElse(true));
  }

  @Override
  public List<AddressMove> moves() {
    return List.of(move);
  }

  @Override
  public Rank rank() {
    if (unfinished.isPresent()) {
      // Only work that holds the swarm's lock has to be first.
      return asked.home().isEmpty() ? Rank.UNFINISHED : Rank.REPAIR;
    }
    return own.transition().to().filter(spec -> spec.pools().isEmpty()).isPresent()
        ? Rank.PICKED_SUBNET
        : Rank.NETWORK;
  }

  @Override
  public Obstacles check(IntendedState all) {
    Obstacles found = new Obstacles();
    if (own.network().inSwarm()
        && seen.cluster().isEmpty()
        && (replaces() || change.hasIngress())) {
      NodeGuards.explainNoCluster(seen, found);
    }
    found.addAll("", obstacles);
    List<Claim> reserved = AddressGuards.reserved(asked.reserved(), found);
    Optional<NetworkSpec> target = own.transition().to();
    // Of unfinished work only a new aim is judged: a node that is down must not keep ports
    // withdrawn.
    boolean isNewAim =
        unfinished
            .map(
                begun ->
                    !target.equals(begun.transition().to())
                        && !target.equals(begun.transition().from()))
            .orElseGet(this::replaces);
    if (asked.inventory().isPresent()) {
      new DeclaredNetworkGuards(
              Optional.of(asked.desired())
                  .filter(DeclaredNetwork.class::isInstance)
                  .map(DeclaredNetwork.class::cast),
              change,
              isNewAim,
              asked.inventory().orElseThrow(),
              seen,
              found)
          .check(present, all);
    }
    if (isNewAim && target.isPresent()) {
      AddressGuards.checkIpv6Mtu(target.get(), found);
      if (change.isReliedOn()) {
        AddressGuards.checkSettings(own.transition(), found);
        SwarmNetworkGuards.checkTarget(change, seen, found);
      }
      if (target.get().isSwarmScoped()) {
        SwarmNetworkGuards.checkName(change, seen, found);
      }
      if (present.filter(old -> !old.isAllocated()).isPresent()
          && !target.get().options().containsKey(NetworkSpec.ENCRYPTED)) {
        found.warn(
            "Docker does not show the options of "
                + own.network()
                + ", which was never allocated. If it was to be encrypted, ask for that again.");
      }
      if (!move.taken().isEmpty()) {
        AddressGuards.checkOverlap(move, all.space(), reserved, found);
      }
    }
    found.addIf(
        unfinished.isPresent() && target.isEmpty() && !change.services().isEmpty(),
        NETWORK_IN_USE,
        "An unfinished run has yet to put "
            + Words.named("service", change.serviceNames())
            + " back on it. Finish that first");
    if (run.unread().isEmpty() || (unfinished.isPresent() && run.unread().get().isEmpty())) {
      DetourGuards.checkReach(change, seen, found);
    }
    if (unfinished.isEmpty() && change.detour().isPresent()) {
      DetourGuards.checkRange(change, all.space(), found);
      DetourGuards.checkFirewalls(change.redirect(), seen.nodes().values(), found);
    }
    if (unfinished.isEmpty()) {
      seen.cluster().ifPresent(cluster -> checkSwarm(cluster, all, found));
    }
    return found;
  }

  private void checkSwarm(ClusterState cluster, IntendedState all, Obstacles found) {
    Set<String> cured = all.cured();
    if (change.isReliedOn()) {
      NodeGuards.checkReports(change, replaces(), cluster, seen.nodes().values(), cured, found);
    }
    if (!replaces() && change.hasIngress() && lacksMesh()) {
      SwarmNetworkGuards.checkName(change, seen, found);
    }
    if (replaces()) {
      SwarmNetworkGuards.checkWayBack(change, cluster, all.going(), found);
      if (change.isReliedOn()) {
        NodeGuards.checkReady(cluster, cured, found);
        run.unread()
            .ifPresent(
                unread ->
                    NodeGuards.checkAllInPlay(
                        cluster, seen.nodes().keySet(), cured, unread.isEmpty(), found));
        Obstacles ofServices = new Obstacles();
        ServiceGuards.check(change, cluster, run.patience(), ofServices);
        if (run.isOfWholeSwarm()) {
          // This change may be merged with others, and the planner warns of the whole.
          ofServices.dropWarnings();
        }
        found.addAll("", ofServices);
      }
    }
  }
}

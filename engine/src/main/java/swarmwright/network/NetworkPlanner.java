package swarmwright.network;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import swarmwright.address.Demand;
import swarmwright.detour.DetourLayout;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Service;
import swarmwright.network.Proposal.Rank;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.RunScope;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedContainer;
import swarmwright.services.Strategy;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** Decides what a request means for one network other than a gateway bridge. */
public final class NetworkPlanner {
  private final NetworkIntent intent;
  private final RunScope run;
  private final Observation observed;

  /** The journal that has an unfinished change of this network. */
  private final Optional<Unfinished> journal;

  private final Optional<Replacement> unfinished;
  private final Optional<Network> present;

  public NetworkPlanner(
      NetworkIntent intent, RunScope run, Observation observed, Optional<Unfinished> swarmJournal) {
    this.intent = intent;
    this.run = run;
    this.observed = observed;
    journal =
        intent.journal().or(() -> swarmJournal).filter(each -> replacementIn(each).isPresent());
    unfinished = journal.flatMap(this::replacementIn);
    present = find(unfinished.map(Replacement::network).orElse(intent.network()));
  }

  public Proposal propose() {
    Obstacles obstacles = new Obstacles();
    if (journal.isPresent()) {
      obstacles.warn(
          journal.get().account() + " Unless it still runs, this request takes that work over.");
    }
    NetworkChange change = change(obstacles);
    Replacement replacement = change.first();
    List<Step> steps =
        NetworkProcedure.of(change, network -> present.isPresent(), unfinished.isPresent());
    AddressMove move = AddressMove.of(replacement.transition(), present.map(Network::spec), node());
    NetworkGuards guards =
        new NetworkGuards(intent, run, observed, present, unfinished, change, move);
    boolean isNeeded =
        unfinished.isPresent()
            || guards.replaces()
            || (change.hasIngress() ? guards.lacksMesh() : !steps.isEmpty())
            || ContainerMoves.differ(replacement);
    String host = intent.home().map(NetworkIntent.Home::host).orElse("");
    PlannedChange planned =
        new PlannedChange(change, steps, host, journal.map(Unfinished::change), false);
    return new Proposal(
        change.summary(),
        isNeeded ? Optional.of(planned) : Optional.empty(),
        List.of(move),
        rank(replacement),
        Set.of(),
        intended -> guards.check(intended, obstacles));
  }

  private NetworkChange change(Obstacles obstacles) {
    return unfinished.isPresent() ? resumed(unfinished.get(), obstacles) : fresh(obstacles);
  }

  public NodeState node() {
    return intent.home().map(NetworkIntent.Home::node).orElse(observed.own());
  }

  /** The network as it is, or as unfinished work will leave it. */
  public Optional<NetworkSpec> basis() {
    return unfinished.map(begun -> begun.transition().to()).orElse(present.map(Network::spec));
  }

  public Demand demand() {
    Replacement replacement = change(new Obstacles()).first();
    Optional<ClusterState> cluster =
        observed.cluster().filter(unused -> replacement.network().inSwarm());
    if (cluster.isEmpty() || present.isEmpty()) {
      return Demand.ofGwbridge(replacement.before().size());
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
    return change(new Obstacles()).first().before().stream()
        .flatMap(each -> each.choices().fixedAddresses().stream())
        .toList();
  }

  /** Only a run over the whole swarm can take over a change of several networks. */
  private Optional<Replacement> replacementIn(Unfinished work) {
    if (work.change() instanceof NetworkChange begun
        && (begun.networks().size() == 1 || run.isOfWholeSwarm())) {
      return begun.networks().stream()
          .filter(
              each ->
                  each.concerns(intent.network())
                      && (intent.home().isEmpty() || !each.network().inSwarm()))
          .findFirst();
    }
    return Optional.empty();
  }

  /** Prefers the managers' record, so that a deleted network that a node still lists is ignored. */
  private Optional<Network> find(NetworkRef network) {
    Stream<Network> listed =
        intent.inventory().stream()
            .flatMap(inventory -> inventory.networks().stream())
            .filter(each -> !each.isSwarmScoped() || observed.cluster().isEmpty());
    List<Network> networks =
        Stream.concat(
                observed.cluster().stream().flatMap(cluster -> cluster.networks().stream()), listed)
            .toList();
    return intent.desired() instanceof DeclaredNetwork task && unfinished.isEmpty()
        ? Inventory.network(task.name(), networks)
        : networks.stream().filter(each -> network.is(each.spec())).findFirst();
  }

  private NetworkChange fresh(Obstacles obstacles) {
    Optional<NetworkSpec> current = present.map(Network::spec);
    Optional<NetworkSpec> old = current.map(NetworkSpec::definition);
    boolean replaces =
        !intent.desired().isMetBy(current) || (intent.force() && present.isPresent());
    List<Service> users =
        replaces && present.isPresent() && observed.cluster().isPresent()
            ? observed.cluster().get().usersOf(present.get())
            : List.of();
    boolean recreates = replaces && intent.desired().target(current, new Obstacles()).isPresent();
    List<SavedContainer> before = ContainerMoves.members(intent, present);
    if (recreates && present.isPresent()) {
      before.replaceAll(
          each ->
              ContainerMoves.restartingIfBound(each, present.get(), node(), observed.servers()));
    }
    List<SavedContainer> after = ContainerMoves.wanted(intent, before, obstacles);
    Optional<NetworkSpec> target =
        !replaces
            ? old
            : intent.desired() instanceof DeclaredNetwork task
                ? task.target(current, !users.isEmpty(), after, obstacles)
                : intent.desired().target(current, obstacles);
    // Services cannot be restored without a network, so an undo recreates even an unallocated one.
    NetworkTransition transition =
        new NetworkTransition(
            present.filter(unused -> replaces).map(Network::id).orElse(""),
            old.filter(
                unused ->
                    present.get().isAllocated() || !users.isEmpty() || !present.get().isIngress()),
            target);
    List<NetworkSpec> sides = Stream.concat(old.stream(), target.stream()).toList();
    // Only swarm_ingress repairs the mesh of a network that is already as desired.
    boolean isIngress =
        intent.desired() instanceof DeclaredNetwork
            ? replaces && sides.stream().anyMatch(NetworkSpec::ingress)
            : intent.network().isIngress();
    NetworkRef network =
        new NetworkRef(
            intent.network().name(),
            isIngress,
            isIngress || sides.stream().anyMatch(NetworkSpec::isSwarmScoped),
            intent.network().hostname());
    boolean keepsDriver = sides.stream().map(NetworkSpec::driver).distinct().count() == 1;
    Replacement replacement =
        new Replacement(
            network,
            transition.removes() && target.isPresent(),
            transition,
            before,
            keepsDriver ? carried(after, transition) : ContainerMoves.withoutMacAddresses(after));
    NetworkChange change =
        new NetworkChange(
            List.of(replacement),
            replaces ? intent.strategy() : Strategy.REFUSE,
            List.of(),
            List.of());
    return DetourLayout.plan(
        observed.cluster().map(cluster -> ServiceGuards.save(change, cluster)).orElse(change),
        observed,
        intent.reserved());
  }

  private NetworkChange resumed(Replacement begun, Obstacles obstacles) {
    NetworkTransition transition =
        begun
            .transition()
            .aimedAt(
                intent.desired().aimOf(begun.transition(), obstacles),
                present.map(NetworkCopy::of));
    List<SavedContainer> after =
        intent.inventory().isEmpty()
            ? begun.after()
            : ContainerMoves.wanted(intent, begun.before(), obstacles);
    NetworkChange journalled = (NetworkChange) journal.orElseThrow().change();
    return journalled.with(List.of(begun.with(transition, carried(after, transition))));
  }

  private List<SavedContainer> carried(
      List<SavedContainer> containers, NetworkTransition transition) {
    if (!(intent.desired() instanceof ExactNetwork)
        || intent.inventory().isEmpty()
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

  private Rank rank(Replacement replacement) {
    if (unfinished.isPresent()) {
      // Only work that holds the swarm's lock has to be first.
      return intent.home().isEmpty() ? Rank.UNFINISHED : Rank.REPAIR;
    }
    return replacement.transition().to().filter(spec -> spec.pools().isEmpty()).isPresent()
        ? Rank.PICKED_SUBNET
        : Rank.NETWORK;
  }
}

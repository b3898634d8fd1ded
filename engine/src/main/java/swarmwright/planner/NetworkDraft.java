package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.Inventory;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;
import swarmwright.plan.Strategy;
import swarmwright.plan.Swap;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;

/** Decides what a request means for one network other than a gateway bridge. */
final class NetworkDraft implements Draft {
  private final Intent.OfNetwork asked;
  private final Intent run;
  private final Observation seen;
  private final Obstacles obstacles = new Obstacles();
  private final Optional<Network> present;
  private final Optional<NetworkChange> journalled;
  private final Optional<Replacement> unfinished;
  private final Replacement own;
  private final NetworkChange change;
  private final List<Step> steps;
  private final Move move;

  NetworkDraft(Intent.OfNetwork asked, Intent run, Observation seen, Optional<Unfinished> journal) {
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
    steps = NetworkSteps.of(change, network -> present.isPresent(), unfinished.isPresent());
    move = Move.of(own.swap(), present.map(Network::spec), node());
  }

  NodeState node() {
    return asked.home().map(Intent.Home::node).orElse(seen.own());
  }

  /** The network as it is, or as unfinished work will leave it. */
  Optional<NetworkSpec> basis() {
    return unfinished.map(begun -> begun.swap().to()).orElse(present.map(Network::spec));
  }

  Demand demand() {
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

  List<String> fixedAddresses() {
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
    return asked.wish() instanceof TaskWish task && unfinished.isEmpty()
        ? Inventory.network(task.name(), all)
        : all.stream().filter(each -> network.is(each.spec())).findFirst();
  }

  private NetworkChange fresh() {
    Optional<NetworkSpec> current = present.map(Network::spec);
    Optional<NetworkSpec> old = current.map(NetworkSpec::definition);
    boolean swaps = !asked.wish().isMetBy(current) || (asked.force() && present.isPresent());
    List<Service> users =
        present
            .filter(unused -> swaps)
            .flatMap(doomed -> seen.cluster().map(cluster -> cluster.usersOf(doomed)))
            .orElse(List.of());
    boolean recreates = swaps && asked.wish().target(current, new Obstacles()).isPresent();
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
        !swaps
            ? old
            : asked.wish() instanceof TaskWish task
                ? task.target(current, !users.isEmpty(), after, obstacles)
                : asked.wish().target(current, obstacles);
    // Services cannot be put back without a network, so for them even one that was never allocated
    // is restored.
    Swap swap =
        new Swap(
            present.filter(unused -> swaps).map(Network::id).orElse(""),
            old.filter(
                unused ->
                    present.get().isAllocated() || !users.isEmpty() || !present.get().isIngress()),
            target);
    List<NetworkSpec> sides = Stream.concat(old.stream(), target.stream()).toList();
    // The mesh of a network that is as wished is repaired by swarm_ingress alone.
    boolean isIngress =
        asked.wish() instanceof TaskWish
            ? swaps && sides.stream().anyMatch(NetworkSpec::ingress)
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
            swap.removes() && target.isPresent(),
            swap,
            before,
            keepsDriver ? carried(after, swap) : ContainerMoves.withoutMacAddresses(after));
    NetworkChange draft =
        new NetworkChange(
            List.of(one), swaps ? asked.strategy() : Strategy.REFUSE, List.of(), List.of());
    return DetourLayout.plan(
        seen.cluster().map(cluster -> ServiceGuards.save(draft, cluster)).orElse(draft),
        seen,
        asked.reserved());
  }

  private NetworkChange resumed(Replacement begun) {
    Swap swap =
        begun
            .swap()
            .aimedAt(asked.wish().aimOf(begun.swap(), obstacles), present.map(NetworkCopy::of));
    List<SavedContainer> after =
        asked.inventory().isEmpty()
            ? begun.after()
            : ContainerMoves.wanted(asked, begun.before(), obstacles);
    return journalled.orElseThrow().with(List.of(begun.with(swap, carried(after, swap))));
  }

  private List<SavedContainer> carried(List<SavedContainer> containers, Swap swap) {
    if (!(asked.wish() instanceof ExactWish)
        || asked.inventory().isEmpty()
        || swap.from().isEmpty()
        || swap.to().isEmpty()) {
      return containers;
    }
    UnaryOperator<String> move = address -> swap.from().get().carry(address, swap.to().get());
    return containers.stream()
        .map(each -> each.with(each.choices().withFixedAddresses(move)))
        .toList();
  }

  private boolean swaps() {
    return own.swap().removes() || (present.isEmpty() && own.swap().to().isPresent());
  }

  @Override
  public String summary() {
    return change.summary();
  }

  @Override
  public Optional<Part> part() {
    boolean isNeeded =
        unfinished.isPresent()
            || swaps()
            || (change.hasIngress() ? lacksMesh() : !steps.isEmpty())
            || ContainerMoves.differ(own);
    return isNeeded
        ? Optional.of(
            new Part(
                change,
                steps,
                asked.home().map(Intent.Home::host).orElse(""),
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
  public List<Move> moves() {
    return List.of(move);
  }

  @Override
  public Rank rank() {
    if (unfinished.isPresent()) {
      // Only work that holds the swarm's lock has to be first.
      return asked.home().isEmpty() ? Rank.UNFINISHED : Rank.REPAIR;
    }
    return own.swap().to().filter(spec -> spec.pools().isEmpty()).isPresent()
        ? Rank.PICKED_SUBNET
        : Rank.NETWORK;
  }

  @Override
  public Obstacles check(Ensemble all) {
    Obstacles found = new Obstacles();
    if (own.network().inSwarm() && seen.cluster().isEmpty() && (swaps() || change.hasIngress())) {
      NodeGuards.explainNoCluster(seen, found);
    }
    found.addAll("", obstacles);
    List<Claim> reserved = AddressGuards.reserved(asked.reserved(), found);
    Optional<NetworkSpec> target = own.swap().to();
    // Of unfinished work only a new aim is judged: a node that is down must not keep ports
    // withdrawn.
    boolean isNewAim =
        unfinished
            .map(begun -> !target.equals(begun.swap().to()) && !target.equals(begun.swap().from()))
            .orElseGet(this::swaps);
    if (asked.inventory().isPresent()) {
      new TaskGuards(
              Optional.of(asked.wish())
                  .filter(TaskWish.class::isInstance)
                  .map(TaskWish.class::cast),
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
        AddressGuards.checkSettings(own.swap(), found);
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
      DetourGuards.checkFirewalls(change.steering(), seen.nodes().values(), found);
    }
    if (unfinished.isEmpty()) {
      seen.cluster().ifPresent(cluster -> checkSwarm(cluster, all, found));
    }
    return found;
  }

  private void checkSwarm(ClusterState cluster, Ensemble all, Obstacles found) {
    Set<String> cured = all.cured();
    if (change.isReliedOn()) {
      NodeGuards.checkReports(change, swaps(), cluster, seen.nodes().values(), cured, found);
    }
    if (!swaps() && change.hasIngress() && lacksMesh()) {
      SwarmNetworkGuards.checkName(change, seen, found);
    }
    if (swaps()) {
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

package swarmwright.modules;

import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import swarmwright.docker.Connection;
import swarmwright.docker.Container;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Networks;
import swarmwright.docker.Services;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.DaemonRevival;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.DeclaredNetwork;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.Differences;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkOptions;
import swarmwright.network.OverlayTrial;
import swarmwright.observe.Observer;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Words;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;
import swarmwright.safety.Accept;
import swarmwright.services.KeptHold;
import swarmwright.services.NetworkChange;
import swarmwright.services.Strategy;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Holders;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.Observation;

/**
 * The work that {@code docker_network} and {@code docker_networks} share. It reads no more than the
 * entries need, so one that changes nothing is quick.
 */
final class NetworkEntries {
  /** One entry, the network that it names, and this node's journal for that. */
  private record Entry(
      DeclaredNetwork desired, Optional<Network> existing, Optional<Unfinished> journal) {
    String name() {
      return existing.map(Network::name).orElse(desired.name());
    }

    Optional<NetworkSpec> spec() {
      return existing.map(Network::spec);
    }

    boolean isReplaced() {
      return !desired.isMetBy(spec()) || (desired.isForced() && existing.isPresent());
    }

    /**
     * Whether it may be replaced. For a subnet of "auto", that is known only once the swarm has
     * been read.
     */
    boolean mayBeReplaced() {
      return isReplaced() || desired.addressing() == DesiredNetwork.Addressing.AUTO;
    }

    boolean hasContainers() {
      return desired.isPresent() && !desired.args().get(NetworkOptions.CONNECTED).isEmpty();
    }

    boolean inSwarm() {
      return desired.kind(spec()).isSwarmScoped()
          || spec().filter(NetworkSpec::isSwarmScoped).isPresent();
    }
  }

  /** The survey, with the node's own networks and containers. */
  private record Look(Pipeline.Survey survey, Inventory inventory) {}

  private final Session session;
  private final List<DeclaredNetwork> allDesired;
  private final Pipeline pipeline;
  private final Runner runner;
  private final Observer observer;
  private final Set<String> joined = new HashSet<>();

  /** Whether the daemon has answered as a working manager. */
  private boolean isManager;

  NetworkEntries(Session session, List<Args> entries) {
    this.session = session;
    this.allDesired = entries.stream().map(DeclaredNetwork::of).toList();
    this.pipeline =
        new Pipeline(
            session,
            session.args().find(RunOptions.MANAGER_HOST).filter(unused -> namesGwbridge()));
    this.runner = pipeline.runner();
    this.observer = runner.observer();
  }

  /** Adds the options that hold for a whole task, however many networks it has. */
  static List<Option<?>> withTaskOptions(List<Option<?>> own) {
    return Operation.all(
        Stream.concat(Pipeline.withOptions(own).stream(), SwarmGwbridge.REBUILD.stream()).toList(),
        RunOptions.WAIT_TIMEOUT,
        RunOptions.NODES,
        Pipeline.RESERVED,
        Pipeline.POOL,
        Accept.OPTION);
  }

  private boolean namesGwbridge() {
    return allDesired.stream().anyMatch(desired -> desired.name().equals(Network.GWBRIDGE));
  }

  /**
   * {@code publish} gets a report for each entry or, after a failure, for each that was changed.
   */
  void converge(Consumer<List<NetworkReport>> publish) {
    if (namesGwbridge() && !DaemonRevival.revive(runner)) {
      return;
    }
    Networks networks = observer.daemons().node().networks();
    List<Network> listed = networks.list();
    if (triesOverlays(listed)) {
      List<Network> before = listed;
      listed = networks.list();
      listed.stream()
          .filter(network -> before.stream().noneMatch(old -> old.id().equals(network.id())))
          .forEach(network -> joined.add(network.name()));
    }
    converge(listed, publish);
  }

  /**
   * On a worker, tries to connect containers to overlays that it cannot list. Returns whether it
   * tried.
   */
  private boolean triesOverlays(List<Network> listed) {
    List<DeclaredNetwork> unseen =
        allDesired.stream()
            .filter(
                desired ->
                    !desired.args().get(NetworkOptions.CONNECTED).isEmpty()
                        && Inventory.network(desired.name(), listed).isEmpty())
            .toList();
    Optional<Info> worker =
        unseen.stream()
            .findFirst()
            .map(unused -> observer.daemons().node().info())
            .filter(info -> info.isActive() && !info.isManager());
    if (worker.isEmpty()) {
      return false;
    }
    unseen.forEach(desired -> desired.checkSyntax(Optional.empty()));
    Inventory inventory = observer.inventory(listed, List.of(), true);
    unseen.forEach(desired -> OverlayTrial.plan(desired, inventory).ifPresent(runner::run));
    runner.done().clear();
    return true;
  }

  private void converge(List<Network> listed, Consumer<List<NetworkReport>> publish) {

    List<Entry> entries = entries(listed);
    Optional<Unfinished> journal = swarmJournal(entries, listed);
    List<String> names = entries.stream().map(Entry::name).toList();
    List<Entry> open =
        entries.stream()
            .filter(
                entry ->
                    needsPlan(entry, journal) || Collections.frequency(names, entry.name()) > 1)
            .toList();
    boolean findsHolds = isManager && entries.stream().anyMatch(Entry::inSwarm) && hasKeptHolds();
    Plan plan = new Plan(Fingerprint.NONE, List.of(), List.of());
    boolean isForecast;
    try {
      if (open.isEmpty() && !findsHolds) {
        isForecast = runner.run(plan);
      } else {
        Look look = look(open, listed, journal, findsHolds);
        plan = plan(open, look);
        isForecast = pipeline.apply(plan, look.survey().seen());
      }
    } catch (Failure e) {
      if (!runner.done().isEmpty()) {
        publish.accept(
            reports(entries, false, listed).stream().filter(NetworkReport::changed).toList());
      }
      Optional<Change> left = plan.aims().stream().skip(runner.done().size()).findFirst();
      entries.stream()
          .filter(
              entry ->
                  e.code() == UNFINISHED
                      && left.filter(change -> isAbout(change, entry)).isPresent())
          .flatMap(entry -> entry.existing().stream())
          .forEach(old -> session.result().put("previous_network", old.document()));
      throw e;
    }
    publish.accept(reports(entries, isForecast, listed));
  }

  private boolean needsPlan(Entry entry, Optional<Unfinished> journal) {
    return entry.mayBeReplaced()
        || entry.hasContainers()
        || entry.journal().isPresent()
        || isBridge(entry)
        || isBegun(entry, journal);
  }

  private boolean hasKeptHolds() {
    Services services = observer.daemons().node().services();
    return observer.waiter().read("the services", () -> services.anyHasLabel(KeptHold.LABEL));
  }

  private List<Entry> entries(List<Network> listed) {
    List<Entry> entries = new ArrayList<>();
    Obstacles obstacles = new Obstacles();
    for (DeclaredNetwork desired : allDesired) {
      Optional<Network> existing = Inventory.network(desired.name(), listed);
      Entry entry =
          new Entry(
              desired,
              existing,
              runner.unfinishedOnNode(existing.map(Network::name).orElse(desired.name())));
      try {
        desired.checkSyntax(entry.spec());
      } catch (Failure e) {
        if (allDesired.size() == 1) {
          throw e;
        }
        obstacles.add(e.code(), desired.name() + ": " + e.getMessage());
      }
      desired.warnings(entry.spec()).forEach(session.result()::warn);
      entries.add(entry);
    }
    obstacles.refuseIfAny("converge the networks");
    return entries;
  }

  /**
   * Reads the swarm's journal, since a killed run may have left a network missing or its services
   * detached. A worker cannot read it, and a local network does not need it.
   */
  private Optional<Unfinished> swarmJournal(List<Entry> entries, List<Network> listed) {
    try {
      boolean mayHaveOne =
          listed.stream().anyMatch(Network::isSwarmScoped)
              || entries.stream().anyMatch(entry -> entry.existing().isEmpty());
      // A worker refuses the question with a status that the transport waits a second to try again.
      if (!mayHaveOne || !observer.daemons().node().info().isManager()) {
        return Optional.empty();
      }
      Optional<Unfinished> journal = runner.unfinishedHere();
      isManager = true;
      return journal;
    } catch (DockerException e) {
      if (entries.stream().anyMatch(Entry::inSwarm)
          && observer.daemons().node().info().isManager()) {
        return runner.unfinished();
      }
      return Optional.empty();
    }
  }

  private static boolean isBegun(Entry entry, Optional<Unfinished> journal) {
    return journal.filter(found -> isAbout(found.change(), entry)).isPresent();
  }

  private static boolean isAbout(Change change, Entry entry) {
    return change instanceof NetworkChange network
        ? network.first().concerns(new NetworkRef(entry.name(), false, true))
        : change instanceof Rebuild && entry.name().equals(Network.GWBRIDGE);
  }

  /** Outside a swarm, the gateway bridge is removed like any other network. */
  private boolean isBridge(Entry entry) {
    return entry.name().equals(Network.GWBRIDGE)
        && (entry.desired().isPresent()
            || (entry.existing().isPresent()
                && !observer.daemons().node().info().isOutsideSwarm()));
  }

  private Look look(
      List<Entry> open, List<Network> listed, Optional<Unfinished> journal, boolean findsHolds) {
    List<Network> mayGo =
        open.stream()
            .filter(Entry::mayBeReplaced)
            .flatMap(entry -> entry.existing().stream())
            .toList();
    boolean isDeep =
        findsHolds
            || mayGo.stream().anyMatch(Network::isSwarmScoped)
            || open.stream().anyMatch(entry -> isBridge(entry) || isBegun(entry, journal));
    Optional<Observer.Depth> depth =
        isDeep
            ? Optional.of(Observer.Depth.EVERYTHING)
            : Optional.of(Observer.Depth.NETWORKS_AND_NODES)
                .filter(
                    unused ->
                        open.stream().anyMatch(entry -> entry.mayBeReplaced() && entry.inSwarm()));
    Supplier<Pipeline.Survey> survey =
        () ->
            open.stream().anyMatch(this::isBridge)
                ? pipeline.survey()
                : pipeline.survey(observer.observe(depth), journal);
    Pipeline.Survey first = survey.get();
    Observation seen = first.seen();
    Inventory inventory =
        observer.inventory(
            listed,
            mayGo,
            open.stream().anyMatch(entry -> entry.existing().isPresent() || entry.hasContainers()));
    List<Network> replaced =
        open.stream()
            .filter(Entry::isReplaced)
            .flatMap(entry -> entry.existing().stream())
            .toList();
    if (!holders(replaced, inventory.containers(), seen.cluster()).isEmpty()) {
      // The tasks of a service that was just removed take a moment to stop.
      observer
          .waiter()
          .atMost(Holders.RELEASE)
          .tryUntil(
              "the networks to be released",
              () ->
                  holders(
                      replaced,
                      observer.daemons().node().containers().list(),
                      seen.cluster().map(unused -> observer.cluster(Observer.Depth.EVERYTHING))));
      return new Look(survey.get(), observer.inventory(listed, mayGo, true));
    }
    return new Look(first, inventory);
  }

  private static List<String> holders(
      List<Network> mayGo, List<Container> containers, Optional<ClusterState> cluster) {
    return mayGo.stream()
        .filter(
            network ->
                !network.isIngress()
                    && !network.name().equals(Network.GWBRIDGE)
                    && cluster.map(known -> known.usersOf(network).isEmpty()).orElse(true))
        .flatMap(network -> Holders.of(network.id(), containers, cluster, task -> true).stream())
        .toList();
  }

  private Plan plan(List<Entry> open, Look look) {
    List<NetworkIntent> networks = new ArrayList<>();
    List<BridgeIntent> bridges = new ArrayList<>();
    for (Entry entry : open) {
      DeclaredNetwork desired = entry.desired();
      if (isBridge(entry)) {
        bridges.add(
            pipeline.bridge(
                look.survey().seen(),
                desired,
                SwarmGwbridge.rules(
                    session.args(),
                    desired.isForced(),
                    Rebuild.Method.RESTART,
                    desired.args().get(NetworkOptions.STRATEGY) == Strategy.DETOUR),
                entry.journal()));
      } else {
        networks.add(
            new NetworkIntent(
                new NetworkRef(entry.name(), false, true),
                desired,
                desired.isForced(),
                desired.args().get(NetworkOptions.STRATEGY),
                session.args().get(Pipeline.RESERVED),
                Optional.of(look.inventory()),
                entry.journal(),
                Optional.empty()));
      }
    }
    return pipeline.plan(look.survey(), networks, bridges);
  }

  private List<NetworkReport> reports(
      List<Entry> entries, boolean isForecast, List<Network> listed) {
    Networks networks = observer.daemons().node().networks();
    List<Network> now =
        isForecast || runner.done().isEmpty()
            ? listed
            : observer.waiter().read("the list of networks", networks::list);
    List<NetworkReport> reports = new ArrayList<>();
    for (Entry entry : entries) {
      Optional<Change> change =
          runner.done().stream().filter(each -> isAbout(each, entry)).findFirst();
      Optional<Network> after =
          change.isEmpty()
              ? entry.existing()
              : now.stream().filter(network -> network.name().equals(entry.name())).findFirst();
      if (change.isPresent() && !isForecast && entry.desired().isPresent()) {
        after.ifPresent(network -> warnOfHiddenSettings(entry, network));
      }
      reports.add(
          new NetworkReport(
              entry.name(),
              entry.desired(),
              entry.spec(),
              change,
              joined.contains(entry.name()),
              after.flatMap(network -> networks.inspect(network.id())),
              isForecast || session.args().get(Connection.DEBUG),
              session.wantsDiff()));
    }
    return reports;
  }

  private void warnOfHiddenSettings(Entry entry, Network created) {
    List<String> unmet =
        Differences.between(entry.desired(), created.spec()).stream()
            .map(Differences.Difference::name)
            .toList();
    if (!unmet.isEmpty()) {
      session
          .result()
          .warn(
              "Docker created "
                  + entry.name()
                  + " but does not show the given "
                  + Words.list(unmet)
                  + ". The next run will recreate it.");
    }
  }
}

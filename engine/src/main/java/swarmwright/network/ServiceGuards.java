package swarmwright.network;

import static swarmwright.protocol.ErrorCode.JOB_ATTACHED;
import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;
import static swarmwright.protocol.ErrorCode.NOWHERE_TO_RUN;
import static swarmwright.protocol.ErrorCode.SLOW_TO_START;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import swarmwright.detour.DetourGuards;
import swarmwright.detour.FirstTask;
import swarmwright.docker.HealthCheck;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Resources;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Words;
import swarmwright.services.HoldPlanner;
import swarmwright.services.NetworkChange;
import swarmwright.services.PlacementHold;
import swarmwright.services.RollingRestart;
import swarmwright.services.SavedService;
import swarmwright.services.Strategy;
import swarmwright.services.UpdateGuards;
import swarmwright.services.WaitingTasks;
import swarmwright.swarm.Capacity;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * Saves the services on a network that will be removed, and refuses those that would make the
 * change fail halfway.
 */
public final class ServiceGuards {
  private ServiceGuards() {}

  private static List<Service> users(NetworkChange change, ClusterState cluster) {
    Set<String> oldIds = Set.copyOf(change.oldIds());
    return cluster.networks().stream()
        .filter(network -> oldIds.contains(network.id()))
        .flatMap(network -> cluster.usersOf(network).stream())
        .distinct()
        .sorted(Comparator.comparing(Service::name))
        .toList();
  }

  /** The change with the services as they are now. */
  static NetworkChange save(NetworkChange change, ClusterState cluster) {
    List<SavedService> services = new ArrayList<>();
    List<PlacementHold> holds = new ArrayList<>();
    for (Service service : users(change, cluster)) {
      services.add(SavedService.of(service, change, Tasks.running(cluster.tasksOf(service))));
      Collection<Long> spread = Tasks.homes(cluster.tasksOf(service)).values();
      HoldPlanner.hold(service, cluster, false)
          .map(hold -> change.strategy().rolls() ? hold.keepingApart(spread) : hold)
          .ifPresent(holds::add);
    }
    NetworkChange saved = change.withServices(services, holds);
    return change.strategy().rolls() ? withRoom(saved, cluster) : saved;
  }

  /** All services roll at once, so each must find room whatever the others take. */
  private static NetworkChange withRoom(NetworkChange change, ClusterState cluster) {
    Resources surge = Resources.NONE;
    for (SavedService saved : change.services()) {
      ServiceSpec spec = cluster.service(saved.id()).orElseThrow().spec();
      if (saved.running() > 0 && RollingRestart.wouldOverlap(spec, saved)) {
        surge = surge.plus(spec.reservations(), RollingRestart.batch(saved.running()));
      }
    }
    Capacity capacity = new Capacity(cluster);
    List<SavedService> judged = new ArrayList<>();
    for (SavedService saved : change.services()) {
      Service service = cluster.service(saved.id()).orElseThrow();
      Optional<Boolean> hasSpareRoom =
          service.spec().reservations().isEmpty()
              ? Optional.empty()
              : Optional.of(
                  capacity.hasRoomBeside(service, change.held(saved.id(), service.spec()), surge));
      judged.add(
          saved.withRoom(hasSpareRoom, WaitingTasks.of(service.spec(), cluster.tasksOf(service))));
    }
    return change.withServices(judged, change.holds());
  }

  public static void check(
      NetworkChange change, ClusterState cluster, Duration patience, Obstacles obstacles) {
    List<Service> users = users(change, cluster);
    boolean canFollow = change.transitions().stream().allMatch(ServiceGuards::keepsKind);
    obstacles.addIf(
        !users.isEmpty() && (change.strategy() == Strategy.REFUSE || !canFollow),
        NETWORK_IN_USE,
        "It is used by "
            + Words.named("service", change.serviceNames())
            + (change.hasIngress() ? " to publish ports. " : ". ")
            + (canFollow
                ? "Set strategy: stop to stop and start them once, strategy: rolling to keep them"
                    + " running, or strategy: detour to keep them in reach"
                : "No strategy can move a service to nothing, or to another kind of network. Take"
                    + " them off it first"));

    for (Service service : users) {
      List<Task> tasks = cluster.tasksOf(service);
      if (service.spec().isJob() || hasFinished(service.spec(), tasks, cluster)) {
        obstacles.add(
            JOB_ATTACHED,
            (service.spec().isJob()
                    ? "The job " + service.name()
                    : "Service "
                        + service.name()
                        + ", which has a task that ended and is not restarted,")
                + (change.hasIngress() ? " publishes a port" : " is attached")
                + ", and any update would run it again. Remove it first");
      } else if (service.isMidUpdate()) {
        UpdateGuards.refuseMidUpdate(service, obstacles);
      } else {
        checkPlacement(service, change.holdOf(service.id()), tasks, cluster, obstacles);
      }

      if (change.strategy() == Strategy.STOP) {
        checkSlots(service, tasks, obstacles);
      }
      if (!tasks.isEmpty()) {
        UpdateGuards.checkGrace(service, patience, obstacles);
        checkStart(service, patience, obstacles);
      }
    }
    checkRivals(stoppingFirst(change, cluster), cluster.nodes(), cluster, obstacles);
    warn(change, users, cluster, obstacles);
    DetourGuards.check(change, users, cluster, obstacles);
  }

  /** A service that is scaled to zero and back has the slots from 1 up, whichever it had. */
  private static void checkSlots(Service service, List<Task> tasks, Obstacles obstacles) {
    List<Integer> slots =
        tasks.stream().filter(Task::isWanted).map(Task::slot).distinct().sorted().toList();
    obstacles.addIf(
        service.spec().mounts().stream().anyMatch(mount -> mount.source().contains(".Task.Slot"))
            && slots.stream().anyMatch(slot -> slot > service.spec().replicas()),
        LOCAL_DATA,
        "Service "
            + service.name()
            + " names its mounts by slot, and has "
            + Words.named("slot", slots)
            + ". After a stop its slots would count from 1. Use strategy: rolling or detour, which"
            + " keep them");
  }

  /**
   * Refuses a start that is certain to outlast the wait. One that is only possibly slow is waited
   * for.
   */
  public static void checkStart(Service service, Duration patience, Obstacles obstacles) {
    Optional<Duration> first = service.spec().healthCheck().map(HealthCheck::shortestStart);
    if (first.isPresent()
        && first.get().compareTo(patience) >= 0
        && service.spec().hasHealthCheck()) {
      obstacles.add(
          SLOW_TO_START,
          "A new task of service "
              + service.name()
              + " gets its first health check after "
              + first.get().toSeconds()
              + " s, and wait_timeout is "
              + patience.toSeconds()
              + " s. Set it above that, or give the check a start period");
    }
  }

  /** The services whose old tasks stop before the new ones are scheduled. */
  private static List<Service> stoppingFirst(NetworkChange change, ClusterState cluster) {
    List<Service> stopping = new ArrayList<>();
    for (SavedService saved : change.services()) {
      Predicate<Service> overlaps =
          service -> RollingRestart.canOverlap(change.held(saved.id(), service.spec()), saved);
      cluster
          .service(saved.id())
          .filter(
              service ->
                  !change.strategy().rolls()
                      || !overlaps.test(service)
                      || FirstTask.goesAhead(change, saved, saved.running()))
          .ifPresent(stopping::add);
    }
    return stopping;
  }

  /** The scheduler gives free room to whichever task it tries first. */
  public static void checkRivals(
      List<Service> stopping, List<Node> nodes, ClusterState cluster, Obstacles obstacles) {
    for (Service rival : new Capacity(cluster).rivalsOf(stopping, nodes)) {
      obstacles.add(
          NOWHERE_TO_RUN,
          "A task of service "
              + rival.name()
              + " waits for resources or a port, and would take them from a task that this stops,"
              + " which could then not start again. Make room for it, or scale "
              + rival.name()
              + " down");
    }
  }

  private static boolean keepsKind(NetworkTransition transition) {
    Optional<Boolean> isIngress =
        transition.to().filter(NetworkSpec::isSwarmScoped).map(NetworkSpec::ingress);
    return isIngress.isPresent() && isIngress.equals(transition.from().map(NetworkSpec::ingress));
  }

  private static boolean hasFinished(ServiceSpec spec, List<Task> tasks, ClusterState cluster) {
    return (spec.restartCondition() != ServiceSpec.RestartCondition.ANY || spec.maxRestarts() > 0)
        && tasks.stream().filter(Task::isWanted).count()
            < (spec.isGlobal() ? Placement.room(spec, cluster.nodes()) : spec.replicas());
  }

  /** A task that runs on a paused node, or against a constraint, would not be started again. */
  private static void checkPlacement(
      Service service,
      Optional<PlacementHold> hold,
      List<Task> tasks,
      ClusterState cluster,
      Obstacles obstacles) {
    int room =
        Placement.room(
            hold.map(held -> held.setOn(service.spec())).orElse(service.spec()), cluster.nodes());
    if (Tasks.running(tasks) > room) {
      List<String> busy = tasks.stream().map(Task::nodeId).toList();
      List<String> paused =
          cluster.nodes().stream()
              .filter(node -> !node.takesTasks() && busy.contains(node.id()))
              .map(Node::name)
              .toList();
      obstacles.add(
          NOWHERE_TO_RUN,
          "Service "
              + service.name()
              + " runs "
              + Tasks.running(tasks)
              + " tasks, and only "
              + room
              + " could start again. "
              + (paused.isEmpty()
                  ? "Check its constraints"
                  : "Make " + Words.named("node", paused) + " active, or drain"));
    }
  }

  private static void warn(
      NetworkChange change, List<Service> users, ClusterState cluster, Obstacles obstacles) {
    BiConsumer<Predicate<Service>, String> about =
        (applies, message) -> {
          List<String> names = users.stream().filter(applies).map(Service::name).toList();
          if (!names.isEmpty()) {
            obstacles.warn(message.replace("%s", Words.named("service", names)));
          }
        };

    about.accept(
        service -> cluster.tasksOf(service).stream().anyMatch(Task::hasNoRoom),
        "No node can take a task of %s. The run does not wait for such a task.");
    UpdateGuards.warnOfRollbacks(users, obstacles);

    if (change.strategy().rolls()) {
      Set<String> single =
          stoppingFirst(change, cluster).stream()
              .filter(service -> Tasks.running(cluster.tasksOf(service)) == 1)
              .map(Service::id)
              .collect(Collectors.toSet());
      about.accept(
          service -> single.contains(service.id()),
          "The only task of %s cannot run twice at once, so it stops briefly at each restart.");
      about.accept(
          service -> !change.hasIngress() && change.strategy() == Strategy.ROLLING,
          "Between the two restarts there is no "
              + change.title()
              + " for %s. A task whose health check needs it goes down until then.");
    }
  }
}

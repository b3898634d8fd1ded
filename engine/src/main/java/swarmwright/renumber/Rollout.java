package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.Rebuild;
import swarmwright.json.Word;
import swarmwright.plan.AwaitPlaybook;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;

/**
 * How a job for a whole swarm is cut into runs, and how one run goes through the nodes. The whole
 * job is always planned and checked first, and this then chooses from its changes and arranges
 * them.
 *
 * @param onlyNodes the names of the nodes that this run may work on; none for all
 * @param maxUnavailable how many workers may be rebuilt at once: a number or a percentage, as typed
 * @param hooks those for which the operator has tasks
 */
public record Rollout(
    List<String> onlyNodes, Optional<Integer> maxNodes, String maxUnavailable, Set<Hook> hooks) {
  /** The moments at which the playbook runs the operator's tasks on a node. */
  public enum Hook implements Word {
    BEFORE_NODE,
    AFTER_NODE
  }

  /** One of the run's pauses. */
  public record Stop(Hook hook, List<String> hosts) {}

  /**
   * This run's share of a job.
   *
   * @param remaining the changes that it leaves to a later run
   */
  public record Share(Plan plan, List<Stop> stops, List<Change> remaining) {}

  public Share of(Plan job, SwarmSnapshot snapshot) {
    Obstacles obstacles = new Obstacles();
    List<String> hosts = hostsWithWork(job);
    List<String> chosen = choose(hosts, snapshot, obstacles);
    int batchSize = batchSize(snapshot, obstacles);
    List<PlannedChange> taken = new ArrayList<>();
    List<Change> remaining = new ArrayList<>();
    List<PlannedChange> skipped = new ArrayList<>();
    for (PlannedChange planned : job.changes()) {
      if (planned.change() instanceof Change.Inert
          || planned.resumes().isPresent()
          || (planned.host().isEmpty()
              ? chosen.size() == hosts.size()
              : chosen.contains(planned.host()))) {
        skipped.forEach(earlier -> checkIndependent(planned, earlier, obstacles));
        taken.add(planned);
      } else {
        skipped.add(planned);
        remaining.add(planned.change());
      }
    }
    obstacles.refuseIfAny("take this part of the job");
    if (!remaining.isEmpty()
        && taken.stream().allMatch(planned -> planned.change() instanceof Change.Inert)) {
      taken.clear();
    }
    List<Stop> stops = new ArrayList<>();
    List<PlannedChange> arranged = arrange(taken, batchSize, snapshot, stops);
    return new Share(
        job.with(
            arranged, remaining.isEmpty() ? List.of() : List.of(leftOver(hosts, chosen, skipped))),
        stops,
        remaining);
  }

  /** In the order of their last changes, which is that of their rebuilds: workers first. */
  private static List<String> hostsWithWork(Plan job) {
    Set<String> hosts = new LinkedHashSet<>();
    for (PlannedChange planned : job.changes()) {
      if (!planned.host().isEmpty() && planned.resumes().isEmpty()) {
        hosts.remove(planned.host());
        hosts.add(planned.host());
      }
    }
    return List.copyOf(hosts);
  }

  private List<String> choose(List<String> hosts, SwarmSnapshot snapshot, Obstacles obstacles) {
    Set<String> named = new HashSet<>();
    List<String> known = List.copyOf(snapshot.hosts().keySet());
    for (String name : onlyNodes) {
      List<String> matches =
          known.contains(name)
              ? List.of(name)
              : known.stream()
                  .filter(host -> snapshot.host(host).node().hostname().equals(name))
                  .toList();
      obstacles.addIf(
          matches.isEmpty() && !snapshot.unread().containsKey(name),
          INVALID_SETTING,
          "only_nodes names "
              + Suggestions.quote(name)
              + ", which is not among this run's nodes. "
              + Suggestions.hint(name, known));
      obstacles.addIf(
          matches.size() > 1,
          INVALID_SETTING,
          "only_nodes names "
              + Suggestions.quote(name)
              + ", which is the hostname of "
              + Words.list(matches)
              + ". Use one of those names");
      named.addAll(matches);
    }
    obstacles.addIf(maxNodes.orElse(1) < 1, INVALID_SETTING, "max_nodes must be at least 1");
    return hosts.stream()
        .filter(host -> onlyNodes.isEmpty() || named.contains(host))
        .limit(Math.max(0, maxNodes.orElse(hosts.size())))
        .toList();
  }

  private int batchSize(SwarmSnapshot snapshot, Obstacles obstacles) {
    Matcher typed = Pattern.compile("([1-9]\\d{0,5})\\s*(%?)").matcher(maxUnavailable.strip());
    if (!typed.matches() || (!typed.group(2).isEmpty() && Integer.parseInt(typed.group(1)) > 100)) {
      obstacles.add(
          INVALID_SETTING,
          "max_unavailable must be a number of nodes, such as 4, or a share of the workers, such as"
              + " 25%. It is "
              + Suggestions.quote(maxUnavailable));
      return 1;
    }
    int number = Integer.parseInt(typed.group(1));
    long workers = snapshot.cluster().nodes().stream().filter(node -> !node.isManager()).count();
    return typed.group(2).isEmpty() ? number : (int) Math.max(1, workers * number / 100);
  }

  /** A change may take addresses that an earlier one frees. */
  private static void checkIndependent(
      PlannedChange planned, PlannedChange skipped, Obstacles obstacles) {
    if (skipped.host().isEmpty() || skipped.host().equals(planned.host())) {
      List<Subnet> held = subnets(skipped, NetworkTransition::from);
      obstacles.addIf(
          subnets(planned, NetworkTransition::to).stream()
              .anyMatch(subnet -> subnet.overlapsAny(held)),
          SUBNET_OVERLAP,
          "To "
              + planned.change().summary()
              + ", the job must first "
              + skipped.change().summary()
              + ". Run it without only_nodes and max_nodes");
    }
  }

  private static List<Subnet> subnets(
      PlannedChange planned, Function<NetworkTransition, Optional<NetworkSpec>> side) {
    return planned.change().transitions().stream()
        .flatMap(each -> side.apply(each).stream())
        .flatMap(spec -> spec.subnets().stream())
        .toList();
  }

  private static String leftOver(
      List<String> hosts, List<String> chosen, List<PlannedChange> skipped) {
    return "This run leaves "
        + Words.some("node", hosts.stream().filter(host -> !chosen.contains(host)).toList())
        + " to a later one."
        + (skipped.stream().anyMatch(planned -> planned.host().isEmpty())
            ? " The swarm's own networks move in the run that leaves no node to do."
            : "");
  }

  /**
   * Groups the drains into batches, and puts the hooks around each batch. The first node goes
   * alone, to show that the change works.
   */
  private List<PlannedChange> arrange(
      List<PlannedChange> changes, int batchSize, SwarmSnapshot snapshot, List<Stop> stops) {
    List<PlannedChange> arranged = new ArrayList<>();
    boolean isFirst = true;
    int index = 0;
    while (index < changes.size()) {
      PlannedChange planned = changes.get(index);
      if (!drains(planned)) {
        arranged.add(changes.get(index++));
        continue;
      }
      List<PlannedChange> batch =
          changes.subList(index, changes.size()).stream()
              .limit(isFirst ? 1 : batchSize)
              .takeWhile(each -> canShare(each, snapshot))
              .toList();
      batch = batch.isEmpty() ? List.of(planned) : batch;
      List<String> hosts = batch.stream().map(PlannedChange::host).toList();
      // Unfinished work has had its first hook, and is not kept waiting.
      if (planned.resumes().isEmpty()) {
        pause(Hook.BEFORE_NODE, hosts, arranged, stops);
      }
      if (batch.size() > 1) {
        arranged.add(
            PlannedChange.of(
                new Change.Batch("rebuild " + Words.list(hosts) + " together", batch.size()),
                List.of()));
      }
      arranged.addAll(batch);
      index += batch.size();
      isFirst &= planned.resumes().isPresent();
      pauseAfter(
          changes.subList(0, index),
          changes.subList(index, changes.size()),
          hosts,
          arranged,
          stops);
    }
    return arranged;
  }

  /**
   * The lock cannot be given back while the journal has other nodes' unfinished work, so their
   * hooks run together.
   */
  private void pauseAfter(
      List<PlannedChange> done,
      List<PlannedChange> rest,
      List<String> hosts,
      List<PlannedChange> arranged,
      List<Stop> stops) {
    if (done.get(done.size() - 1).resumes().isEmpty()) {
      pause(Hook.AFTER_NODE, hosts, arranged, stops);
    } else if (rest.stream()
        .noneMatch(planned -> planned.resumes().isPresent() && drains(planned))) {
      pause(
          Hook.AFTER_NODE,
          done.stream()
              .filter(planned -> planned.resumes().isPresent() && drains(planned))
              .map(PlannedChange::host)
              .toList(),
          arranged,
          stops);
    }
  }

  private void pause(
      Hook hook, List<String> hosts, List<PlannedChange> arranged, List<Stop> stops) {
    if (hooks.contains(hook)) {
      String tasks = "the tasks of " + hook.word() + " on " + Words.list(hosts);
      String reminder =
          hook == Hook.BEFORE_NODE && hooks.contains(Hook.AFTER_NODE)
              ? " The tasks of after_node have not run on " + Words.list(hosts) + "."
              : "";
      arranged.add(
          PlannedChange.of(
              new Change.Pause("run " + tasks, hosts, reminder),
              List.of(Step.onManager(new AwaitPlaybook(), "Run " + tasks))));
      stops.add(new Stop(hook, hosts));
    }
  }

  static boolean drains(PlannedChange planned) {
    return planned.change() instanceof Rebuild rebuild && rebuild.drain().isPresent();
  }

  /**
   * A manager goes alone for the quorum's sake, and a rejoin because it changes the swarm's
   * members.
   */
  private static boolean canShare(PlannedChange planned, SwarmSnapshot snapshot) {
    return drains(planned)
        && planned.resumes().isEmpty()
        && !planned.change().leavesSwarm()
        && !snapshot.host(planned.host()).node().manager();
  }
}

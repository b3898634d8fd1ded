package swarmwright.replace;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.Claim;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Task;
import swarmwright.node.AddressGuard;
import swarmwright.node.Wish;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;
import swarmwright.plan.Words;

/** Decides what a request means to do, or refuses it. Nothing here writes. */
record Intent(Run run, Subject subject, Strategy strategy, Snapshot swarm) {
  /** The work for a swarm that has none unfinished; empty if it is as wished already. */
  Optional<Replacement> fresh(Wish wish, boolean force) {
    Obstacles obstacles = new Obstacles();
    Optional<NetworkSpec> present = swarm.spec();
    Optional<NetworkSpec> wanted = wish.resolve(present, obstacles);
    List<Claim> reserved = AddressGuard.reserved(run.args(), obstacles);
    boolean usable = swarm.network().filter(Network::isAllocated).isPresent();
    boolean met =
        wanted
            .map(
                spec ->
                    usable
                        && !force
                        && present.equals(Optional.of(spec.withoutVxlanIds()))
                        && spec.isMetBy(swarm.network().orElseThrow().spec()))
            .orElse(present.isEmpty());
    if (met) {
      Replacement repair =
          new Replacement(
              subject, Strategy.REFUSE, "", present.orElse(null), present.orElse(null), List.of());
      new Guards(swarm, repair, obstacles, run.result()::warn).checkRepair();
      obstacles.refuseIfAny("converge " + subject);
      return swarm.unmeshed().isEmpty() ? Optional.empty() : Optional.of(repair);
    }
    Map<String, List<Task>> tasks = swarm.tasksByService();
    List<SavedService> services =
        swarm.users(subject).stream()
            .map(
                service ->
                    SavedService.of(
                        service,
                        subject,
                        swarm.networkId(),
                        tasks.getOrDefault(service.id(), List.of())))
            .toList();
    // Services cannot be put back without a network, so for them even an unallocated one is
    // restored.
    Replacement work =
        new Replacement(
            subject,
            strategy,
            swarm.networkId(),
            usable || !services.isEmpty() ? present.orElse(null) : null,
            wanted.orElse(null),
            services);
    new TargetGuards(swarm, work, obstacles, run.result()::warn).check(reserved);
    new Guards(swarm, work, obstacles, run.result()::warn).checkReplacement();
    obstacles.refuseIfAny(verb(work) + " " + subject);
    return Optional.of(work);
  }

  /**
   * The unfinished work, aimed at what this request wants. Only a new aim is guarded: a node that
   * is down must not keep the services' ports withdrawn.
   */
  Replacement resumed(Replacement unfinished, Wish wish) {
    Obstacles asFinish = new Obstacles();
    if (wish.resolve(unfinished.target(), asFinish).equals(unfinished.target())
        && asFinish.isEmpty()) {
      return unfinished;
    }
    Obstacles obstacles = new Obstacles();
    Replacement work = unfinished.aimedAt(wish.resolve(unfinished.origin(), obstacles));
    if (!work.target().equals(work.origin()) && !work.target().equals(unfinished.target())) {
      new TargetGuards(swarm, work, obstacles, run.result()::warn)
          .check(AddressGuard.reserved(run.args(), obstacles));
    }
    if (work.target().isEmpty() && !work.services().isEmpty()) {
      obstacles.add(
          ReplaceCode.NETWORK_IN_USE,
          "An unfinished run has yet to put "
              + Words.named("service", work.serviceNames())
              + " back on it. Finish that first");
    }
    obstacles.refuseIfAny(verb(work) + " " + subject);
    return work;
  }

  static String verb(Replacement work) {
    if (work.target().isEmpty()) {
      return "remove";
    }
    if (work.doomedId().isEmpty()) {
      return work.origin().isEmpty() ? "create" : "repair";
    }
    return "replace";
  }
}

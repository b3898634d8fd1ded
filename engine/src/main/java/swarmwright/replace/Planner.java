package swarmwright.replace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.docker.Network;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.node.Settings;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.plan.Words;

/** Turns a snapshot and the journal's work into the steps that are left. It is pure. */
final class Planner {
  /** The steps of each {@link Stage}. */
  record Stages(Plan<Job> detach, Plan<Job> replace, Plan<Job> finish) {
    Plan<Job> all() {
      return detach.then(replace).then(finish);
    }
  }

  private Planner() {}

  static Stages plan(Snapshot swarm, Replacement work) {
    List<Step<Job>> detach = new ArrayList<>();
    List<Step<Job>> replace = new ArrayList<>();
    List<Step<Job>> finish = new ArrayList<>();
    boolean ingress = work.subject().isIngress();
    Handover handover = work.strategy().handover();
    List<String> names = work.serviceNames();
    String services = Words.named("service", names);

    Optional<Network> doomed = swarm.network().filter(work::dooms);
    doomed.ifPresent(
        old -> {
          Detach leaving = new Detach(old.id());
          if (!names.isEmpty()) {
            String loss =
                ingress ? "withdraw their published ports" : "take them off " + old.name();
            detach.add(
                Step.of(
                    handover.describeLeaving(services, loss) + stopped(swarm, work),
                    names,
                    leaving::unbind));
          }
          detach.add(
              Step.of(
                  "Wait until nothing is attached to " + old.name() + " on any node",
                  leaving::awaitRelease));
          replace.add(
              Step.of(
                  "Delete the network "
                      + (old.isAllocated()
                          ? Settings.brief(old.spec())
                          : old.name() + ", which was never allocated"),
                  job -> Swap.remove(job, old.id())));
        });

    work.target()
        .ifPresent(
            wanted -> {
              boolean creates = doomed.isPresent() || swarm.network().isEmpty();
              if (creates) {
                replace.add(
                    Step.of(
                        "Create the "
                            + (ingress ? "ingress " : "")
                            + "network "
                            + Settings.brief(wanted),
                        job -> Swap.create(job, wanted)));
              }
              if (ingress) {
                String nodes =
                    creates || swarm.unmeshed().isEmpty()
                        ? "every node"
                        : Words.named("node", swarm.unmeshed());
                replace.add(
                    Step.of(
                        "Make " + nodes + " join the ingress network, by touching a node label",
                        Swap::mesh));
              }
              if (!names.isEmpty()) {
                replace.add(
                    Step.of(
                        handover.describeEntering(
                            services,
                            ingress ? "with the same published ports" : "with the same aliases"),
                        handover.restartsOnEntering() ? names : List.of(),
                        job -> {
                          Restore.noteRedeployed(job);
                          Restore.attach(job);
                        }));
                replace.add(Step.of("Wait until their tasks run", Restore::awaitRunning));
                finish.add(
                    Step.of(
                        "Give the services their own settings back, and make \"docker service"
                            + " rollback\" harmless; this restarts nothing",
                        Restore::settle));
              }
            });
    finish.add(
        Step.of(
            ingress ? "Verify every node" : "Verify the network and its services",
            Verification::run));
    return new Stages(new Plan<>(detach), new Plan<>(replace), new Plan<>(finish));
  }

  /** Names the services that a strategy which keeps others running cannot. */
  private static String stopped(Snapshot swarm, Replacement work) {
    Map<String, ServiceSpec> specs =
        swarm.services().stream().collect(Collectors.toMap(Service::id, Service::spec));
    List<String> names =
        work.services().stream()
            .filter(
                saved ->
                    Optional.ofNullable(specs.get(saved.id()))
                        .filter(spec -> work.strategy().handover().cannotKeepRunning(spec, saved))
                        .isPresent())
            .map(SavedService::name)
            .toList();
    return names.isEmpty()
        ? ""
        : ". The only task of "
            + Words.named("service", names)
            + " cannot run twice at once, so it stops briefly each time";
  }
}

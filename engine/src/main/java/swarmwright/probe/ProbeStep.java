package swarmwright.probe;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/**
 * The steps that send real packets. {@link ProbeProcedure} and {@link PortProof} put them around a
 * plan.
 */
public sealed interface ProbeStep extends StepKind {
  record NotePorts(List<Integer> ports) implements ProbeStep, Check {
    @Override
    public void perform(StepContext context) {
      new PortCheck(context).notePorts(ports);
    }
  }

  record ProvePorts() implements ProbeStep, Check {
    @Override
    public void perform(StepContext context) {
      new PortCheck(context).provePorts();
    }

    @Override
    public Notes notesFor(String host, Member node, Notes notes) {
      Notes excerpt = Notes.none();
      Optional.ofNullable(notes.answered().get(host))
          .ifPresent(ports -> excerpt.answered().put(host, ports));
      return excerpt;
    }

    @Override
    public Optional<String> proof(Notes notes) {
      int ports = notes.answered().values().stream().mapToInt(List::size).sum();
      String proof = "Verified every published port that answered before, on each node";
      return ports > 0 ? Optional.of(proof + " (" + ports + " in all)") : Optional.empty();
    }
  }

  /** Sending and collecting are urgent, because conntrack keeps a datagram for only 30 s. */
  record SendProbes(ProbeScope scope) implements ProbeStep, Check, Urgent {
    @Override
    public void perform(StepContext context) {
      new PathCheck(context).send(scope);
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return scope.at(node.address()).map(scope::around).map(SendProbes::new);
    }

    @Override
    public Notes notesFor(String host, Member node, Notes notes) {
      return notes.only(PathCheck.WORKED, List.of(node.address()));
    }
  }

  record CollectProbes(ProbeScope scope) implements ProbeStep, Check, Urgent {
    @Override
    public void perform(StepContext context) {
      new PathCheck(context).collect(scope);
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return scope.at(node.address()).map(scope::around).map(CollectProbes::new);
    }

    @Override
    public Notes notesFor(String host, Member node, Notes notes) {
      return notes.only(PathCheck.SENT, scope.members().stream().map(Member::address).toList());
    }
  }

  record RequirePaths(ProbeScope scope, RequiredPaths required) implements ProbeStep, Check {
    @Override
    public void perform(StepContext context) {
      new PathCheck(context).require(scope, required);
    }
  }

  record ProvePaths(ProbeScope scope, RequiredPaths required) implements ProbeStep, Check {
    @Override
    public void perform(StepContext context) {
      new PathCheck(context).prove(scope, required);
    }

    @Override
    public Optional<String> proof(Notes notes) {
      return Optional.of("Verified the paths between the nodes, with real packets")
          .filter(unused -> !notes.all(PathCheck.WORKED).isEmpty());
    }
  }
}

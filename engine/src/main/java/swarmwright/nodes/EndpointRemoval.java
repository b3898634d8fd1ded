package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;

import swarmwright.docker.Docker;
import swarmwright.observe.DeadEndpoints;
import swarmwright.plan.Obstacles;
import swarmwright.plan.StepContext;

/** Removes an endpoint that has outlived its container. */
final class EndpointRemoval {
  private EndpointRemoval() {}

  static void remove(StepContext context, NodeStep.RemoveEndpoint step) {
    // In a play, the step is taken on the endpoint's own node.
    Docker docker =
        step.dockerHost().isEmpty()
            ? context.node()
            : context.observer().daemons().dial().apply(step.dockerHost());
    Obstacles obstacles = new Obstacles();
    obstacles.addIf(
        !new DeadEndpoints(docker).removable(step.networkId()).contains(step.endpoint()),
        NETWORK_IN_USE,
        "It is no longer provably dead");
    obstacles.refuseIfAny(context.change().summary());
    context.until(
        "endpoint " + step.endpoint().name() + " to go",
        () -> {
          if (new DeadEndpoints(docker).removable(step.networkId()).contains(step.endpoint())) {
            docker.networks().forceDisconnect(step.networkId(), step.endpoint().name());
          }
          String advice = ", and only a restart of the daemon will clear it";
          return docker.networks().inspect(step.networkId()).stream()
              .filter(network -> network.endpoints().contains(step.endpoint()))
              .map(network -> "it is still on " + network.name() + advice)
              .toList();
        });
  }
}

package swarmwright.module;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;

import java.util.List;
import swarmwright.docker.Info;
import swarmwright.observe.TrafficProbe;
import swarmwright.planner.TrafficProof;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;

/** The module {@code swarm_traffic_check}: connects to published TCP ports at a node's address. */
public final class TrafficCheck implements Operation {
  private static final Option<List<Integer>> PORTS = Option.integers("ports").required();
  private static final Option<Boolean> MUST_ANSWER = Option.flag("must_answer").orElse(false);

  @Override
  public String name() {
    return "swarm_traffic_check";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PORTS, MUST_ANSWER, RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    List<Integer> ports = session.args().get(PORTS);
    if (ports.stream().anyMatch(port -> port < 1 || port > 65535)) {
      throw new Failure(
          RequestCode.INVALID_OPTION, "Option \"ports\" takes numbers from 1 to 65535.");
    }
    TrafficProbe probe =
        new TrafficProbe(session.observer().daemons().node(), session.observer().waiter());
    Info info = probe.docker().info();
    if (info.nodeAddress().isEmpty()) {
      throw new Failure(
          FOREIGN_NODE, info.hostname() + " is in no swarm, so it publishes no port.");
    }
    session.result().put("checked", probe.isPossible());
    session
        .result()
        .put(
            "answered",
            probe.isPossible()
                ? probe.answering(ports, session.args().get(MUST_ANSWER))
                : List.of());
    if (!probe.isPossible()) {
      session.result().warn(TrafficProof.withoutIpvs(List.of(info.hostname())));
    }
  }
}

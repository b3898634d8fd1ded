package swarmwright.modules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Docker;
import swarmwright.probe.Probe;
import swarmwright.probe.ProbeIdentity;
import swarmwright.probe.ProbeScope;
import swarmwright.probe.Received;
import swarmwright.probe.Sent;
import swarmwright.probe.Wire;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.run.Envelope;
import swarmwright.run.Session;

/** The module {@code swarm_network_probe}: one node's next round of a probe. */
public final class SwarmNetworkProbe implements Operation {
  static final Option<List<String>> PROBES = Option.textList("probes").orElse(List.of());

  @Override
  public String name() {
    return "swarm_network_probe";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PROBES);
  }

  static List<Probe> given(Args args) {
    List<Probe> probes = new ArrayList<>();
    for (String text : args.get(PROBES)) {
      try {
        probes.add(Envelope.open(text, Probe.class));
      } catch (Failure e) {
        throw new Failure(
            RequestCode.INVALID_OPTION,
            "Each entry of option \"probes\" must be a \"probe\" as swarm_network_probe returned"
                + " it.");
      }
    }
    return probes;
  }

  @Override
  public void perform(Session session) {
    List<Probe> all = given(session.args());
    Docker docker = session.observer().daemons().node();
    String id = docker.info().nodeId();
    Optional<Probe> earlier =
        all.stream().filter(probe -> !id.isEmpty() && probe.self().id().equals(id)).findFirst();
    Probe own =
        earlier.isEmpty() ? ProbeIdentity.of(docker) : next(session, docker, earlier.get(), all);
    session.result().put("probe", Envelope.wrap(own));
    session
        .result()
        .put(
            "round",
            own.received().isPresent() ? "collect" : own.sent().isPresent() ? "send" : "introduce");
    List<String> untested = new ArrayList<>();
    own.sent().ifPresent(sent -> untested.addAll(sent.untested()));
    own.received().ifPresent(received -> untested.addAll(received.untested()));
    session.result().put("untested", untested);
  }

  private static Probe next(Session session, Docker docker, Probe own, List<Probe> all) {
    ProbeScope scope = own.scope(all);
    Optional<Wire> wire = session.device(Wire.class);
    if (own.sent().isPresent()) {
      return own.with(
          wire.isEmpty() || !scope.members().contains(own.self())
              ? Received.NOTHING
              : wire.get().collect(docker, own.self(), scope, Probe.sentBy(all)));
    }
    if (!scope.members().contains(own.self())) {
      return own.with(Sent.nothing("it is not a member of the swarm, or another has its address"));
    }
    return own.with(
        wire.isEmpty()
            ? Sent.nothing("this is check mode")
            : wire.get().send(docker, own.self(), scope));
  }
}

package swarmwright.probe;

import java.util.List;
import java.util.Optional;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Words;

/** Connects to the published ports of a node, before a change and after it. */
record PortCheck(StepContext context) {

  void notePorts(List<Integer> ports) {
    TrafficProbe probe = new TrafficProbe(context.node(), context.waiter());
    if (probe.isPossible() && context.node().info().isActive()) {
      List<Integer> answered = probe.answering(ports, false);
      context.notes().answered().put(name(), answered);
      if (answered.size() < ports.size()) {
        context.warn(
            "Traffic is not checked on "
                + name()
                + " for "
                + Words.named(
                    "port", ports.stream().filter(port -> !answered.contains(port)).toList())
                + ": before the change, nothing answers there.");
      }
    }
  }

  /** Returns the inventory name, or the hostname if the run is not part of a play. */
  private String name() {
    return context.host().isEmpty()
        ? context.waiter().read("the node's name", context.node()::info).hostname()
        : context.host();
  }

  void provePorts() {
    Optional.ofNullable(context.notes().answered().get(name()))
        .ifPresent(
            ports -> new TrafficProbe(context.node(), context.waiter()).answering(ports, true));
  }
}

package swarmwright.action;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.DaemonFile;
import swarmwright.docker.Docker;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Rebuild;
import swarmwright.wait.Waiter;
import swarmwright.wire.Wire;

/** What the runner gives to a step. */
public interface Site {
  /** What a node's steps need, and no plan or journal may hold. */
  record Access(
      List<String> restartCommand,
      Optional<String> unlockKey,
      Optional<String> joinToken,
      DaemonFile daemonFile) {}

  Observer observer();

  Access access();

  Change change();

  /** Stores what a step has learnt of the change, before it acts on that. */
  void amend(Change change);

  /** An undo goes on past what a forward run gives up at: the services must come back. */
  boolean isUndoing();

  Notes notes();

  /** Empty where no packet may be sent. */
  Optional<Wire> wire();

  void warn(String warning);

  /** The host's name in the play, which outlasts a rejoin. */
  String host();

  /** The cluster's ingress network, as well as it can be known from here. */
  Optional<String> ingressId();

  default Waiter waiter() {
    return observer().waiter().allowing(new SlowStarts(this)::allowance);
  }

  default Docker node() {
    return observer().daemons().node();
  }

  default Docker manager() {
    return observer().daemons().manager();
  }

  default NetworkChange networkChange() {
    return (NetworkChange) change();
  }

  default Rebuild rebuild() {
    return (Rebuild) change();
  }
}

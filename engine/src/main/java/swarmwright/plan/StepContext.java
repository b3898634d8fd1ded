package swarmwright.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.protocol.Args;

/** What the runner gives to a step. */
public interface StepContext {

  Observer observer();

  /** The request's options, which hold what no plan or journal may, such as the unlock key. */
  Args args();

  /** The token that the leader of a play has sent for a step that joins. */
  Optional<String> joinToken();

  /** Gives the swarm's lock back before a step after which this daemon could not. */
  void releaseLock();

  Change change();

  default <T> T change(Class<T> type) {
    return type.cast(change());
  }

  /** The changes that the run has yet to take after this one, in their order. */
  List<PlannedChange> ahead();

  /**
   * The IDs of the nodes whose changes are taken together with this one. Empty if it goes alone.
   */
  Set<String> batch();

  /** Stores what a step has learnt of the change, before it acts on that. */
  void amend(Change change);

  /**
   * Whether the change is being undone. An undo continues where a forward run would fail, because
   * the services must come back.
   */
  boolean isUndoing();

  Notes notes();

  /**
   * An interface to the machine, such as its network, which tests replace with a fake. Empty in
   * check mode.
   */
  <T> Optional<T> device(Class<T> type);

  void warn(String warning);

  /** The host's name in the play, which stays the same across a rejoin. Empty outside a play. */
  String host();

  /** The ID of the swarm's ingress network, as a manager reports it or else as this node has it. */
  Optional<String> ingressId();

  default Waiter waiter() {
    return observer().waiter().allowing(new StartAllowance(this)::allowance);
  }

  default void until(String goal, Supplier<List<String>> attempt) {
    waiter().until(goal, attempt);
  }

  default List<String> tryUntil(String goal, Supplier<List<String>> attempt) {
    return waiter().tryUntil(goal, attempt);
  }

  default void persist(String goal, Runnable work) {
    waiter().persist(goal, work);
  }

  default <T> T read(String what, Supplier<T> reading) {
    return waiter().read(what, reading);
  }

  default List<Node> listNodes() {
    return read("the list of nodes", manager().nodes()::list);
  }

  /** Records something that the run could not achieve. The run goes on, and fails at its end. */
  default void shortfall(String message) {
    notes().shortfalls().add(message);
  }

  default Docker node() {
    return observer().daemons().node();
  }

  default Docker manager() {
    return observer().daemons().manager();
  }
}

package swarmwright.module;

import java.util.List;
import java.util.Optional;
import swarmwright.action.Meshing;
import swarmwright.observe.Observer;
import swarmwright.protocol.Option;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;

/** The module {@code swarm_node_check}: reports one node's view, once it is in a given state. */
public final class NodeCheck implements Operation {
  enum Goal {
    /** Nothing but the ingress sandbox is attached to the network. */
    RELEASED,
    /** The node serves the network. */
    MESHED,
    /** The node has no ingress network. */
    CLEARED
  }

  private static final Option<Goal> GOAL = Option.choice("wait_for", Goal.class);
  private static final Option<String> NETWORK_ID = Option.text("network_id");

  @Override
  public String name() {
    return "swarm_node_check";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(GOAL, NETWORK_ID, RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    Observer observer = session.observer();
    // A daemon that is not there at all is not waited for.
    observer.daemons().node();
    session
        .args()
        .find(GOAL)
        .ifPresent(
            goal -> {
              if (goal == Goal.RELEASED) {
                Meshing.awaitReleased(observer, List.of(session.args().get(NETWORK_ID)));
              } else {
                Meshing.awaitMesh(
                    observer,
                    goal == Goal.MESHED
                        ? Optional.of(session.args().get(NETWORK_ID))
                        : Optional.empty());
              }
            });
    session.result().put("report", observer.own());
  }
}

package swarmwright.network;

import static swarmwright.protocol.ErrorCode.BROKEN_GWBRIDGE;
import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;
import static swarmwright.protocol.ErrorCode.GHOST_INGRESS;
import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.LAST_MANAGER;
import static swarmwright.protocol.ErrorCode.LOCKED;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.NO_QUORUM;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Code;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Quorum;

/** What the nodes must be like before a network that they rely on is changed. */
public final class NodeGuards {
  private NodeGuards() {}

  /** Says why a daemon cannot read or change the cluster. */
  public static void explainNoCluster(Observation observed, Obstacles obstacles) {
    Info info = observed.info();
    if (info.isManager()) {
      obstacles.add(
          NO_QUORUM,
          "The managers have no quorum, as %s sees it. Bring more than half of them back. %s"
              .formatted(info.hostname(), observed.silence()));
      return;
    }
    obstacles.add(
        NOT_A_MANAGER,
        info.hostname()
            + " is not a swarm manager: "
            + switch (info.state()) {
              case ACTIVE ->
                  "it is a worker. Run this on a manager ("
                      + String.join(", ", info.managers().values())
                      + ")";
              case INACTIVE -> "it is in no swarm";
              case LOCKED -> "it is locked. Run \"docker swarm unlock\" there";
              default -> "its swarm state is \"" + info.state() + "\". " + info.error();
            });
  }

  static void checkReady(ClusterState cluster, Set<String> cured, Obstacles obstacles) {
    for (Node node : cluster.nodes()) {
      if (!node.isReady() && !cured.contains(node.id())) {
        obstacles.add(
            NODE_NOT_READY,
            "Node %s (%s) is %s. Bring it back, or remove its record with swarm_prune"
                .formatted(node.name(), node.id(), node.state()));
      }
    }
  }

  /**
   * A play must check every node directly. If {@code allWereRead}, a node that was not observed is
   * missing from the play.
   */
  public static void checkAllInPlay(
      ClusterState cluster,
      Set<String> observed,
      Set<String> cured,
      boolean allWereRead,
      Obstacles obstacles) {
    List<String> lacking =
        cluster.nodes().stream()
            .filter(
                node ->
                    node.isReady() && !observed.contains(node.id()) && !cured.contains(node.id()))
            .map(node -> node.name() + " (" + node.address() + ")")
            .toList();
    obstacles.addIf(
        allWereRead && !lacking.isEmpty(),
        HOSTS_MISSING,
        "It affects every node, and this run does not include "
            + Words.named("member", lacking)
            + ". Run the role on all of them at once, without serial or --limit, or list them all"
            + " in nodes. To work on a few nodes at a time, set only_nodes or max_nodes. To tell a"
            + " load balancer of each, the role has swarm_network_before_node and"
            + " swarm_network_after_node");
  }

  /** Checks each node's own report, except for the nodes that the run repairs. */
  static void checkReports(
      NetworkChange change,
      boolean replaces,
      ClusterState cluster,
      Collection<NodeState> reports,
      Set<String> cured,
      Obstacles obstacles) {
    Optional<String> ingressId = cluster.ingress().map(Network::id);
    List<String> withDeletedIngress = new ArrayList<>();
    for (NodeState node : reports.stream().filter(each -> !cured.contains(each.id())).toList()) {
      if (cluster.node(node.id()).isEmpty()) {
        obstacles.add(
            FOREIGN_NODE,
            node.hostname()
                + " is not a member of this swarm (its swarm state is \""
                + node.state()
                + "\")");
      } else if (change.hasIngress() && !node.ghosts(ingressId).isEmpty()) {
        withDeletedIngress.add(node.hostname());
      } else if (change.first().transition().to().filter(NetworkSpec::ingress).isPresent()) {
        // A new ingress network repairs a missing endpoint or bridge network, but not a missing
        // interface.
        if (!replaces && ingressId.filter(node::hasJoined).isEmpty()) {
          node.clashWith(change.first().transition().to().orElseThrow().subnets())
              .ifPresent(why -> obstacles.add(SUBNET_OVERLAP, why + ". Give it another subnet"));
        }
        (replaces ? node.deviceFault() : node.bridgeFault(ingressId))
            .ifPresent(
                why ->
                    obstacles.add(
                        BROKEN_GWBRIDGE,
                        "Node " + why + ". Only a daemon restart helps: run swarm_gwbridge there"));
      }
    }
    obstacles.addIf(
        !withDeletedIngress.isEmpty(),
        GHOST_INGRESS,
        "A deleted ingress network lives on in the daemon of "
            + Words.list(withDeletedIngress)
            + ". Only a daemon restart clears it: run swarm_gwbridge there, or the role"
            + " swarm_network, one node at a time");
  }

  /**
   * Whether the managers can do without a node: while it restarts or, if it {@code leaves} them,
   * for good.
   */
  public static void checkQuorum(
      List<Node> nodes, String nodeId, boolean leaves, Code code, Obstacles obstacles) {
    Quorum quorum = Quorum.of(nodes);
    Optional<Node> manager =
        quorum.managers().stream().filter(node -> node.id().equals(nodeId)).findFirst();
    if (manager.isEmpty()) {
      return;
    }
    String name = manager.get().name();
    if (quorum.managers().size() > 1) {
      List<String> away =
          quorum.managers().stream().filter(node -> !quorum.isAlive(node)).map(Node::name).toList();
      String remedy =
          away.isEmpty() ? "Add a manager" : "First bring back or prune " + Words.list(away);
      obstacles.addIf(
          !(leaves ? quorum.survivesDemotionOf(nodeId) : quorum.survivesOutageOf(nodeId)),
          code,
          "The managers would lose quorum without " + name + ": " + quorum + ". " + remedy);
    } else if (leaves) {
      obstacles.add(
          LAST_MANAGER,
          name
              + " is the last manager, and the swarm would end with it. Promote another"
              + " node first"
              + (code == NO_QUORUM
                  ? ", or use state: left with force: true on it to erase the swarm"
                  : ", or use strategy: restart"));
    } else {
      obstacles.warn(
          name
              + " is the only manager, so the swarm cannot be managed while its daemon"
              + " restarts, and its overlay traffic may take 90 s more to return.");
    }
  }
}

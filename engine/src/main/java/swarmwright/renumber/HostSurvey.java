package swarmwright.renumber;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Container;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.BridgeSurvey;
import swarmwright.network.DesiredSettings;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Unfinished;
import swarmwright.swarm.DaemonSurvey;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.SurveyedServer;

/**
 * All that a planner on another machine needs of one node.
 *
 * @param desired for its gateway bridge
 * @param choices of its standalone containers, as {@link Inventory} has them
 * @param journals its own, by network
 * @param pathMtu the largest packet that reaches its peers, if that was measured to be less than
 *     its link takes
 */
public record HostSurvey(
    BridgeSurvey survey,
    DesiredSettings desired,
    BridgeIntent.Rules rules,
    List<Container> containers,
    Map<String, Map<String, Endpoints.Choices>> choices,
    int apiMinor,
    DaemonSurvey daemon,
    Map<String, Unfinished> journals,
    Optional<String> journalProblem,
    Optional<Integer> pathMtu,
    Optional<SurveyedServer> server) {
  /** For a planner that cannot ask this node's daemon. */
  public HostSurvey with(SurveyedServer own) {
    return new HostSurvey(
        survey,
        desired,
        rules,
        containers,
        choices,
        apiMinor,
        daemon,
        journals,
        journalProblem,
        pathMtu,
        Optional.of(own));
  }

  public NodeState node() {
    return survey.node();
  }

  Inventory inventory() {
    List<Network> local =
        node().networks().stream()
            .filter(each -> !each.spec().isSwarmScoped())
            .map(each -> new Network(each.id(), each.spec()))
            .toList();
    return new Inventory(apiMinor, local, containers, choices, Map.of());
  }

  /** Its gateway bridge as it is, or as an unfinished rebuild will leave it. */
  Optional<NetworkSpec> gwbridge() {
    return Optional.ofNullable(journals.get(Network.GWBRIDGE))
        .flatMap(work -> work.change().replaces())
        .map(NetworkTransition::to)
        .orElse(node().gwbridge().map(NetworkCopy::spec));
  }
}

package swarmwright.swarm;

import static swarmwright.protocol.ErrorCode.AMBIGUOUS_NAME;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import swarmwright.docker.Container;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;

/**
 * One daemon's networks and containers.
 *
 * @param networks as listed: on a manager that is the cluster's copy, which has every setting
 * @param choices the endpoint settings, by container ID and then by the container's key for the
 *     network
 * @param nodeIds by container ID, if the containers are those of several nodes
 */
public record Inventory(
    int apiMinor,
    List<Network> networks,
    List<Container> containers,
    Map<String, Map<String, Endpoints.Choices>> choices,
    Map<String, String> nodeIds) {
  /** The length of Docker's short ID. Shorter text is treated only as a name. */
  private static final int SHORT_ID = 12;

  public static String shortId(String id) {
    return id.substring(0, Math.min(SHORT_ID, id.length()));
  }

  public static Optional<Network> network(String nameOrId, List<Network> networks) {
    return lookUp("network", nameOrId, networks, Network::name, Network::id);
  }

  public Endpoints.Choices choicesOf(Container container, Network network) {
    Map<String, Endpoints.Choices> byNetwork = choices.getOrDefault(container.id(), Map.of());
    return container.keyOf(network).map(byNetwork::get).orElse(Endpoints.Choices.NONE);
  }

  public Optional<Container> container(String nameOrId) {
    return lookUp(
        "container", nameOrId.replaceFirst("^/", ""), containers, Container::name, Container::id);
  }

  private static <T> Optional<T> lookUp(
      String noun,
      String typed,
      List<T> candidates,
      Function<T, String> name,
      Function<T, String> id) {
    List<T> found = candidates.stream().filter(each -> name.apply(each).equals(typed)).toList();
    if (found.isEmpty() && typed.length() >= SHORT_ID) {
      found = candidates.stream().filter(each -> id.apply(each).startsWith(typed)).toList();
    }
    if (found.size() > 1) {
      throw new Failure(
          AMBIGUOUS_NAME,
          Suggestions.quote(typed)
              + " could mean "
              + Words.named(noun, found.stream().map(id).toList())
              + ". Nothing was changed. Give the ID in place of the name.");
    }
    return found.stream().findFirst();
  }
}

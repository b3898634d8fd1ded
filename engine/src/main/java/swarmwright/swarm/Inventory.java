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
 * @param choices by container ID, and then by the key of the network in the container's own list
 * @param nodeIds by container ID, if the containers are those of several nodes
 */
public record Inventory(
    int apiMinor,
    List<Network> networks,
    List<Container> containers,
    Map<String, Map<String, Endpoints.Choices>> choices,
    Map<String, String> nodeIds) {
  /** Docker's short ID. Anything shorter could be a name, and is only ever that. */
  private static final int SHORT_ID = 12;

  public static String shortId(String id) {
    return id.substring(0, Math.min(SHORT_ID, id.length()));
  }

  public static Optional<Network> network(String nameOrId, List<Network> networks) {
    return one("network", nameOrId, networks, Network::name, Network::id);
  }

  public Endpoints.Choices choicesOf(Container container, Network network) {
    Map<String, Endpoints.Choices> own = choices.getOrDefault(container.id(), Map.of());
    return container.keyOf(network).map(own::get).orElse(Endpoints.Choices.NONE);
  }

  public Optional<Container> container(String nameOrId) {
    return one(
        "container", nameOrId.replaceFirst("^/", ""), containers, Container::name, Container::id);
  }

  private static <T> Optional<T> one(
      String noun, String typed, List<T> all, Function<T, String> name, Function<T, String> id) {
    List<T> found = all.stream().filter(each -> name.apply(each).equals(typed)).toList();
    if (found.isEmpty() && typed.length() >= SHORT_ID) {
      found = all.stream().filter(each -> id.apply(each).startsWith(typed)).toList();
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

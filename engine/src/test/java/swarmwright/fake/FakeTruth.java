package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How a fake swarm stands. Reading it takes no time, and needs neither a daemon nor a leader. */
public record FakeTruth(FakeSwarm swarm) {
  /** The swarm's network of this name as a manager lists it; a missing node if there is none. */
  public JsonNode overlay(String name) {
    FakeOverlays overlays = swarm.cluster().overlays;
    return overlays.find(name).<JsonNode>map(overlays::show).orElse(MissingNode.getInstance());
  }

  /** The node's own network of this name, with its endpoints; a missing node if there is none. */
  public JsonNode network(int node, String name) {
    FakeNetworks networks = swarm.node(node).networks;
    return networks.find(name).<JsonNode>map(networks::inspect).orElse(MissingNode.getInstance());
  }

  public JsonNode gwbridge(int node) {
    return network(node, FakeNetworks.GWBRIDGE);
  }

  /**
   * Every network with addresses, by name and for a local one by node too. Placeholders are left
   * out.
   */
  public Map<String, JsonNode> networks() {
    Map<String, JsonNode> all = new TreeMap<>();
    swarm
        .cluster()
        .overlays
        .list()
        .filter(network -> !network.path("Labels").has("swarmwright.reserved"))
        .forEach(network -> all.put(network.path("Name").asText(), network));
    for (FakeDaemon daemon : swarm.daemons) {
      daemon
          .networks
          .list()
          .filter(network -> network.path("Driver").asText().equals("bridge"))
          .forEach(
              network -> all.put(daemon.hostname() + "/" + network.path("Name").asText(), network));
    }
    return all;
  }

  public Map<String, String> subnets() {
    Map<String, String> all = new TreeMap<>();
    networks().forEach((name, network) -> all.put(name, subnet(network)));
    return all;
  }

  /** Empty for a missing network. */
  public static String subnet(JsonNode network) {
    return network.at("/IPAM/Config/0/Subnet").asText();
  }

  /** As inspected. */
  public JsonNode container(int node, String name) {
    return swarm.node(node).containers.get(name).inspect().deepCopy();
  }

  public boolean isRunning(int node, String container) {
    return swarm.node(node).containers.get(container).running;
  }

  /** The names of the endpoints on one of the node's networks. */
  public List<String> endpoints(int node, String network) {
    return network(node, network).path("Containers").findValuesAsText("Name");
  }

  public JsonNode service(String name) {
    return swarm.cluster().services.get(name).show().deepCopy();
  }

  /** The node of each task that runs and is meant to, in ascending order. */
  public List<Integer> runningOn(String service) {
    return running(swarm.cluster().services.get(service))
        .map(task -> task.node.daemon.number)
        .sorted()
        .toList();
  }

  /** The nodes on which a task would be kept as it is if only the service's ports changed. */
  public List<Integer> deafToPorts(String service) {
    FakeService found = swarm.cluster().services.get(service);
    return running(found)
        .filter(task -> !task.template.placement().equals(found.template.placement()))
        .map(task -> task.node.daemon.number)
        .toList();
  }

  /** The spec in the record that the daemon has now; a missing node outside a swarm. */
  public JsonNode nodeSpec(int node) {
    FakeNode record = swarm.node(node).membership.node;
    return record == null ? MissingNode.getInstance() : record.spec.deepCopy();
  }

  public String availability(int node) {
    return nodeSpec(node).path("Availability").asText();
  }

  /** The hostname in each of the swarm's node records, in ascending order. */
  public List<String> members() {
    return swarm.cluster().nodes.all.stream().map(node -> node.daemon.hostname()).sorted().toList();
  }

  /** Whether several managers were ever without a majority. */
  public boolean everLostQuorum() {
    return swarm.clusters.stream().anyMatch(cluster -> cluster.nodes.everLostQuorum);
  }

  /** The text and labels of each config, and the text of each journal in a node's state_dir. */
  public List<String> journals() {
    List<String> found = new ArrayList<>();
    swarm.clusters.stream()
        .flatMap(cluster -> cluster.configs.list())
        .filter(config -> !config.at("/Spec/Name").asText().equals("swarmwright-default-pool"))
        .map(
            config ->
                new String(Base64.getDecoder().decode(config.at("/Spec/Data").asText()), UTF_8)
                    + config.at("/Spec/Labels"))
        .forEach(found::add);
    swarm.daemons.forEach(daemon -> found.addAll(daemon.journals()));
    return found;
  }

  /**
   * All that a change of networks must leave as it was: the services' specs, ports and running
   * tasks, the nodes' specs, and which standalone containers run on which networks. Networks and
   * nodes go by name, as their IDs may change.
   */
  public JsonNode state() {
    ObjectNode state = Trees.object();
    for (FakeService service : swarm.cluster().services.all()) {
      if (service.spec.path("Labels").has("swarmwright.reserved")) {
        continue;
      }
      ObjectNode entry = state.putObject("service " + service.id);
      entry.set("spec", byName(service.spec));
      entry.set(
          "after a rollback",
          byName(service.previousSpec == null ? service.spec : service.previousSpec));
      entry.set("ports", service.endpoint.path("Ports").deepCopy());
      entry.put("running", running(service).count());
    }
    for (FakeNode node : swarm.cluster().nodes.all) {
      state.withArrayProperty("node " + node.daemon.hostname()).add(node.spec.deepCopy());
    }
    for (FakeDaemon daemon : swarm.daemons) {
      for (FakeContainer container : daemon.containers.all) {
        if (!container.isTask()) {
          ObjectNode entry =
              state
                  .putObject(container.name + " on " + daemon.hostname())
                  .put("running", container.running);
          container.networks.forEach(
              (name, settings) ->
                  entry.set(name, settings.deepCopy().retain("IPAMConfig", "Aliases")));
        }
      }
    }
    return state;
  }

  /**
   * Whether a request to this node's own address would be served. {@code port} is such as
   * "tcp/8080".
   */
  public boolean answers(int node, String port) {
    return swarm.node(node).steering.answers(port);
  }

  /**
   * The rules, images and overlays of a detour. Its containers and its relay show in {@link
   * #state}.
   */
  public List<String> detour() {
    List<String> parts = new ArrayList<>();
    for (FakeDaemon daemon : swarm.daemons) {
      daemon.images.names.forEach(image -> parts.add(image + " on " + daemon.hostname()));
      if (!daemon.steering.target.isEmpty() || !daemon.steering.trialTarget.isEmpty()) {
        parts.add("rules on " + daemon.hostname());
      }
    }
    swarm
        .cluster()
        .overlays
        .list()
        .filter(network -> network.path("Labels").has("swarmwright.detour"))
        .forEach(network -> parts.add(network.path("Name").asText()));
    return parts;
  }

  /** The node holds the swarm's ingress network and no other, with the sandbox on its bridge. */
  public void assertMeshed(int node) {
    FakeNetwork ingress = swarm.cluster().overlays.ingress().orElseThrow();
    assertThat(swarm.node(node).networks.ingress().map(held -> held.id))
        .as("ingress on n%d", node)
        .contains(ingress.id);
    assertThat(endpoints(node, FakeNetworks.GWBRIDGE))
        .as("gateways on n%d", node)
        .contains("gateway_ingress-sbox");
  }

  /** Every member is meshed, every task is on its service's networks, and no work is left. */
  public void assertHealthy() {
    swarm.cluster().nodes.connected().forEach(daemon -> assertMeshed(daemon.number));
    for (FakeService service : swarm.cluster().services.all()) {
      running(service)
          .forEach(
              task ->
                  assertThat(task.addresses.keySet().stream().map(network -> network.id))
                      .as("networks of a task of %s", service.id)
                      .containsExactlyInAnyOrderElementsOf(service.networks));
    }
    swarm.daemons.stream().filter(FakeDaemon::isUp).forEach(FakeTruth::assertNoStaleNetworks);
    assertThat(journals()).as("journals").isEmpty();
    assertThat(detour()).as("parts of a detour").isEmpty();
    assertThat(everLostQuorum()).as("quorum was lost").isFalse();
  }

  /** A stopped container that names a deleted network cannot start again. */
  private static void assertNoStaleNetworks(FakeDaemon daemon) {
    for (FakeContainer container : daemon.containers.all) {
      assertThat(container.networks.values())
          .as("networks of %s", container.name)
          .allMatch(
              settings ->
                  daemon.containers.lookUp(settings.path("NetworkID").asText()).isPresent());
    }
  }

  private Stream<FakeTask> running(FakeService service) {
    return swarm.cluster().tasks.of(service).stream().filter(FakeTask::isRunning);
  }

  private JsonNode byName(JsonNode spec) {
    JsonNode copy = spec.deepCopy();
    for (JsonNode attachment : copy.at("/TaskTemplate/Networks")) {
      swarm
          .cluster()
          .overlays
          .find(attachment.path("Target").asText())
          .ifPresent(network -> ((ObjectNode) attachment).put("Target", network.name));
    }
    return copy;
  }
}

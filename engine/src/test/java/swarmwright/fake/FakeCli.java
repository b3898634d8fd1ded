package swarmwright.fake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.lab.TestJson;

/**
 * What an operator does with the Docker CLI. Cluster commands go to the first manager that is up.
 */
public record FakeCli(FakeSwarm swarm) {
  /** A part of a service's spec, for {@link #service}. */
  public static String port(int published) {
    return "EndpointSpec: {Ports: [{Protocol: 'tcp', TargetPort: 80, PublishedPort: %d, PublishMode: 'ingress'}]}"
        .formatted(published);
  }

  /** Likewise; the service has the alias "alias" there. */
  public static String on(String overlay) {
    return "TaskTemplate: {Networks: [{Target: '%s', Aliases: ['alias']}]}".formatted(overlay);
  }

  /** Likewise. */
  public static String constraint(String rule) {
    return "TaskTemplate: {Placement: {Constraints: ['%s']}}".formatted(rule);
  }

  /** Creates a replicated service from the merged {@code parts}, and lets its tasks start. */
  public void service(String name, int replicas, String... parts) {
    send(manager(), "POST /services/create", spec(name, replicas, parts).toString());
    swarm.pass(Duration.ofSeconds(2));
  }

  static ObjectNode spec(String name, int replicas, String... parts) {
    ObjectNode spec =
        TestJson.object(
            "{Name: '%s', TaskTemplate: {ContainerSpec: {Image: 'app'}}, Mode: {Replicated: {Replicas: %d}}}"
                .formatted(name, replicas));
    for (String part : parts) {
      ObjectNode more = TestJson.object("{" + part + "}");
      spec.withObjectProperty("TaskTemplate").setAll(Trees.copy(more.path("TaskTemplate")));
      spec.setAll(more.<ObjectNode>without("TaskTemplate"));
    }
    return spec;
  }

  public void editService(String name, Consumer<ObjectNode> edit) {
    edit("/services/" + name, edit);
  }

  /** {@code more} is further keys of the request, such as "Attachable: true". */
  public void overlay(String name, String subnet, String... more) {
    network(manager(), name, "overlay", subnet, more);
  }

  public void bridge(int node, String name, String subnet, String... more) {
    network(node, name, "bridge", subnet, more);
  }

  private void network(int node, String name, String driver, String subnet, String... more) {
    send(
        node,
        "POST /networks/create",
        "{Name: '%s', Driver: '%s', IPAM: {Config: [{Subnet: '%s'}]}%s}"
            .formatted(
                name,
                driver,
                subnet,
                Stream.of(more).map(key -> ", " + key).collect(Collectors.joining())));
  }

  /** Starts a standalone container. */
  public void container(int node, String name, String network) {
    container(node, name, network, "{}");
  }

  /** {@code endpoint} is its settings on that network, such as "{Aliases: ['db']}". */
  public void container(int node, String name, String network, String endpoint) {
    send(
        node,
        "POST /containers/create?name=" + name,
        "{HostConfig: {NetworkMode: '%s'}, NetworkingConfig: {EndpointsConfig: {'%s': %s}}}"
            .formatted(network, network, endpoint));
    send(node, "POST /containers/" + name + "/start", "{}");
  }

  public void availability(int node, String availability) {
    edit("/nodes/" + swarm.node(node).nodeId(), spec -> spec.put("Availability", availability));
  }

  public void role(int node, String role) {
    edit("/nodes/" + swarm.node(node).nodeId(), spec -> spec.put("Role", role));
  }

  public void label(int node, String key, String value) {
    edit(
        "/nodes/" + swarm.node(node).nodeId(),
        spec -> spec.withObjectProperty("Labels").put(key, value));
  }

  /** Leaves a ghost on {@code node}, by deleting the ingress network under a task there. */
  public void haunt(int node) {
    service("haunt", 1, port(8099), constraint("node.hostname==n" + node));
    send(manager(), "DELETE /services/haunt", "{}");
    send(manager(), "DELETE /networks/ingress", "{}");
    swarm.settle();
  }

  /** Takes the ingress sandbox off the node's bridge, as a forced disconnect by hand does. */
  public void breakBridge(int node) {
    send(
        node,
        "POST /networks/docker_gwbridge/disconnect",
        "{Container: 'gateway_ingress-sbox', Force: true}");
  }

  /** Sends a request that must succeed. */
  public JsonNode send(int node, String request, String body) {
    FakeSwarm.Reply reply = swarm.handle(node, request, TestJson.parse(body));
    assertThat(reply.status()).as("%s: %s", request, reply.body()).isEqualTo(200);
    return reply.body();
  }

  private void edit(String path, Consumer<ObjectNode> edit) {
    JsonNode object = send(manager(), "GET " + path, "{}");
    edit.accept((ObjectNode) object.path("Spec"));
    send(
        manager(),
        "POST " + path + "/update?version=" + object.at("/Version/Index"),
        object.path("Spec").toString());
  }

  private int manager() {
    return swarm.daemons.stream().filter(FakeDaemon::isManager).findFirst().orElseThrow().number;
  }
}

package swarmwright.fake;

import java.time.Duration;
import swarmwright.lab.TestJson;

/** Ports, and the teardown of the ingress network. It leaves none, and a ghost on node 2. */
record IngressProbe(Probe probe) {
  static final String INGRESS =
      "{Name: 'ingress', Driver: 'overlay', Ingress: true, CheckDuplicate: true}";
  private static final String PICKED = "{Protocol: 'tcp', TargetPort: 80, PublishMode: 'ingress'}";

  void observe() {
    probe.send(1, "POST /configs/create", "{Name: 'lock', Data: 'eA=='}");
    probe.note(
        "a second config of one name",
        probe.send(1, "POST /configs/create", "{Name: 'lock', Data: 'eA=='}"));
    probe.note("a second ingress", probe.send(1, "POST /networks/create", INGRESS));

    probe.send(1, "POST /services/create", spec(2, PICKED));
    probe.await(() -> running() == 2);
    int first = port();
    probe.note(
        "a stale version", probe.send(1, "POST /services/web/update?version=0", spec(2, PICKED)));
    probe.note("deleting an ingress in use", deleteIngress());
    update(0, PICKED);
    probe.note("records of stopping tasks", running());
    probe.await(() -> running() == 0);

    update(0, "");
    deleteIngress();
    probe.note(
        "a clean teardown",
        probe.await(() -> probe.ingress(1).isEmpty() && probe.ingress(2).isEmpty()));
    probe.note("publishing with no ingress", update(0, PICKED));
    probe.await(() -> probe.send(1, "POST /networks/create", INGRESS) == 200);
    probe.pause(Duration.ofSeconds(2));
    probe.note("an idle worker joins by itself", !probe.ingress(2).isEmpty());
    probe.note("touched nodes join", probe.await(this::touchNodes));

    update(0, PICKED);
    probe.note("an unpinned port gets its old number", port() == first);
    update(0, PICKED.replace("}", ", PublishedPort: " + first + "}"));
    update(2, PICKED);
    probe.note("a pinned one does", port() == first);
    probe.note(
        "the previous spec", probe.get(1, "/services/web").at("/PreviousSpec/Mode").toString());

    probe.await(() -> running() == 2);
    update(0, "");
    probe.note("records when stopping and unpublishing at once", running());
    deleteIngress();
    probe.pause(Duration.ofSeconds(4));
    probe.note("a ghost on the worker", !probe.ingress(2).isEmpty());
  }

  private boolean touchNodes() {
    for (int node = 1; node <= 2; node++) {
      probe.edit(
          probe.record(node),
          spec ->
              spec.withObjectProperty("Labels")
                  .put("touch", spec.at("/Labels/touch").asText() + "x"));
    }
    return probe.get(1, "/networks/" + probe.ingress(1)).path("Peers").size() == 2;
  }

  private int deleteIngress() {
    return probe.send(1, "DELETE /networks/" + probe.ingress(1));
  }

  private String spec(int replicas, String ports) {
    return """
    {Name: 'web', Labels: {}, Mode: {Replicated: {Replicas: %d}}, EndpointSpec: {Ports: [%s]},
     TaskTemplate: {ContainerSpec: {Image: '%s', Command: ['sleep', '1000'], StopGracePeriod: 3000000000}}}
    """
        .formatted(replicas, ports, probe.image());
  }

  private int update(int replicas, String ports) {
    int status =
        probe.edit("/services/web", spec -> spec.setAll(TestJson.object(spec(replicas, ports))));
    probe.pause(Duration.ofMillis(700));
    return status;
  }

  private int port() {
    return probe.get(1, "/services/web").at("/Endpoint/Ports/0/PublishedPort").asInt();
  }

  private long running() {
    return probe.get(1, "/tasks").findValuesAsText("State").stream()
        .filter("running"::equals)
        .count();
  }
}

package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Overlays and bridges with standalone containers, and what a restart of node 2 does. */
record NetworkProbe(Probe probe) {
  private static final String GWBRIDGE = "/networks/docker_gwbridge";

  void observeOverlays() {
    create(1, "shop", "overlay", "10.60.0.0/24");
    probe.note("an overlay that overlaps", create(1, "clash", "overlay", "10.60.0.0/25"));
    probe.note("an overlay on a worker", create(2, "other", "overlay", "10.61.0.0/24"));
    probe.send(1, "POST /networks/create", "{Name: 'picked', Driver: 'overlay'}");
    probe.await(() -> !listed("picked").path("Driver").asText().isEmpty());
    probe.note("a picked subnet", listed("picked").at("/IPAM/Config").toString());
    probe.note("the driver of the one that overlaps", listed("clash").path("Driver").asText());
    probe.note(
        "a container on an overlay that is not attachable",
        probe.run(1, "refused", "picked") == 200);

    probe.note("a container on an attachable one", probe.run(2, "guest", "shop"));
    probe.note("the overlay's endpoints", endpoints("/networks/shop"));
    probe.note("the bridge's endpoints", endpoints(GWBRIDGE));
    probe.note(
        "attachments",
        probe
            .get(1, "/tasks?filters=" + URLEncoder.encode("{\"runtime\":[\"attachment\"]}", UTF_8))
            .size());
    probe.note("removing an overlay in use", probe.send(1, "DELETE /networks/shop"));
    probe.send(2, "DELETE /containers/guest?force=true");
    probe.note(
        "a node drops an idle overlay",
        probe.await(() -> probe.send(2, "GET /networks/shop") == 404));
    probe.await(() -> probe.send(1, "DELETE /networks/shop") == 200);
    probe.note(
        "a freed subnet is allocated",
        probe.await(() -> listed("clash").path("Driver").asText().equals("overlay")));
    Stream.of("clash", "picked").forEach(name -> probe.send(1, "DELETE /networks/" + name));
  }

  void observeBridges() {
    create(2, "lan", "bridge", "10.70.0.0/24");
    probe.note("a second bridge of one name", create(2, "lan", "bridge", "10.71.0.0/24"));
    probe.note("a bridge that overlaps", create(2, "wan", "bridge", "10.70.0.0/16"));
    probe.send(2, "POST /networks/create", "{Name: 'wan', Driver: 'bridge'}");
    probe.note(
        "a bridge's picked subnet", probe.get(2, "/networks/wan").at("/IPAM/Config").toString());

    probe.run(2, "tool", "wan");
    // Docker 20.10 answers 500 and later ones 400, which the engine treats alike.
    probe.note(
        "a fixed address outside the subnet", Set.of(400, 500).contains(connect("10.99.0.9")));
    probe.note("one inside", connect("10.70.0.9"));
    JsonNode settings = probe.get(2, "/containers/tool/json").at("/NetworkSettings/Networks/lan");
    probe.note(
        "its settings",
        List.of(
            settings.path("IPAddress"),
            settings.at("/IPAMConfig/IPv4Address"),
            settings.at("/Aliases/0")));
    probe.note("connecting twice", connect("10.70.0.9"));
    probe.note("removing a bridge in use", probe.send(2, "DELETE /networks/lan"));
    probe.send(2, "POST /networks/lan/disconnect", "{Container: 'tool'}");
    probe.note("removing it after a disconnect", probe.send(2, "DELETE /networks/lan"));
  }

  /** Needs a ghost on node 2, and a swarm with no ingress network. */
  void observeRestart() {
    probe.restart(2);
    probe.note("a ghost after a restart", !probe.ingress(2).isEmpty());
    probe.note(
        "a standalone container after it",
        probe.get(2, "/containers/tool/json").at("/State/Status").asText());
    probe.send(2, "DELETE /networks/wan");
    probe.note("starting one whose network is gone", probe.send(2, "POST /containers/tool/start"));

    probe.restart(1);
    probe.await(() -> probe.send(1, "POST /networks/create", IngressProbe.INGRESS) == 200);
    probe.await(() -> touch() && endpoints(GWBRIDGE).size() == 1);
    probe.note("removing the gateway bridge", probe.send(2, "DELETE " + GWBRIDGE));
    probe.note(
        "a forced disconnect of the sandbox",
        probe.send(
            2,
            "POST " + GWBRIDGE + "/disconnect",
            "{Container: 'gateway_ingress-sbox', Force: true}"));
    probe.note("removing it then", probe.send(2, "DELETE " + GWBRIDGE));
    create(2, "docker_gwbridge", "bridge", "10.45.0.0/24");
    touch();
    probe.pause(Duration.ofSeconds(1));
    probe.note("the new bridge without a restart", endpoints(GWBRIDGE));
    probe.restart(2);
    // Until the sandbox has joined it, an endpoint is listed under its own ID.
    probe.await(() -> endpoints(GWBRIDGE).stream().anyMatch(each -> !each.startsWith("ep-")));
    probe.note("with one", endpoints(GWBRIDGE));
  }

  private boolean touch() {
    return probe.edit(
            probe.record(2),
            spec ->
                spec.withObjectProperty("Labels")
                    .put("touch", spec.at("/Labels/touch").asText() + "x"))
        == 200;
  }

  private int create(int node, String name, String driver, String subnet) {
    return probe.send(
        node,
        "POST /networks/create",
        "{Name: '%s', Driver: '%s', CheckDuplicate: true, Attachable: true, IPAM: {Config: [{Subnet: '%s'}]}}"
            .formatted(name, driver, subnet));
  }

  private int connect(String address) {
    return probe.send(
        2,
        "POST /networks/lan/connect",
        "{Container: 'tool', EndpointConfig: {Aliases: ['db'], IPAMConfig: {IPv4Address: '%s'}}}"
            .formatted(address));
  }

  private JsonNode listed(String name) {
    return probe
        .get(1, "/networks")
        .valueStream()
        .filter(network -> network.path("Name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** On node 2, as key and name, with "ID" for what is random. */
  private List<String> endpoints(String path) {
    return probe
        .get(2, path)
        .path("Containers")
        .propertyStream()
        .map(
            entry ->
                (entry.getKey() + " " + entry.getValue().path("Name").asText())
                    .replaceAll("[0-9a-f]{12,}", "ID"))
        .sorted()
        .toList();
  }
}

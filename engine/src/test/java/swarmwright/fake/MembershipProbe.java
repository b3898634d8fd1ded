package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;

/** Node 2 leaves, joins, changes its role and is locked. */
record MembershipProbe(Probe probe) {
  void observe() {
    probe.note("a cluster call on a worker", probe.send(2, "GET /nodes"));
    probe.note("demoting the last manager", setRole(1, "worker"));
    probe.note("removing a node that is ready", probe.send(1, "DELETE " + probe.record(2)));
    probe.note("a second init", probe.send(2, "POST /swarm/init", "{ListenAddr: '0.0.0.0:2377'}"));

    String old = probe.record(2);
    probe.send(2, "POST /swarm/leave");
    probe.note("the state after leaving", state());
    probe.note("the record then", probe.get(1, old).at("/Status/State").asText());
    probe.note("the ingress network then", probe.await(() -> probe.ingress(2).isEmpty()));
    probe.note(
        "the bridge then",
        probe.await(
            () ->
                probe
                    .get(2, "/networks/docker_gwbridge")
                    .path("Containers")
                    .toString()
                    .equals("{}")));
    probe.note("joining again", join(probe.get(1, "/swarm").at("/JoinTokens/Worker").asText()));
    probe.note("under the old ID", probe.record(2).equals(old));
    probe.note("its new spec", probe.get(1, probe.record(2)).path("Spec"));
    probe.note(
        "a drained node joins the mesh",
        probe.await(
            () -> probe.get(2, "/networks/docker_gwbridge").path("Containers").size() == 1));
    probe.note("removing the old record by force", probe.send(1, "DELETE " + old + "?force=true"));

    setRole(2, "manager");
    probe.await(
        () -> isManager() && managerStatus().path("Reachability").asText().equals("reachable"));
    probe.note(
        "a new manager",
        List.of(managerStatus().path("Addr"), managerStatus().path("Leader").asBoolean()));
    probe.note("removing a manager", probe.send(1, "DELETE " + probe.record(2) + "?force=true"));
    probe.note("a manager leaving", probe.send(2, "POST /swarm/leave"));

    probe.await(() -> setRole(2, "worker") == 200);
    probe.note(
        "a demotion",
        probe.await(
            () ->
                !isManager()
                    && probe.send(1, "GET /nodes") == 200
                    && managerStatus().isMissingNode()));
  }

  /** Of two managers, one is locked out and comes back. This waits for two elections. */
  void observeQuorum() {
    setRole(2, "manager");
    probe.await(
        () -> isManager() && managerStatus().path("Reachability").asText().equals("reachable"));
    probe.autolock();
    String key = probe.get(1, "/swarm/unlockkey").path("UnlockKey").asText();
    probe.pause(Duration.ofSeconds(1));
    probe.restart(2);
    probe.note(
        "an autolocked manager after a restart",
        List.of(state(), isManager(), probe.send(2, "GET /nodes")));
    probe.note("one manager of two", probe.await(() -> probe.send(1, "GET /nodes") == 500));
    probe.note("its own networks then", probe.send(1, "GET /networks"));
    probe.note("unlocking", probe.send(2, "POST /swarm/unlock", "{UnlockKey: '" + key + "'}"));
    probe.note("quorum comes back", probe.await(() -> probe.send(1, "GET /nodes") == 200));
  }

  private int join(String token) {
    return probe.send(
        2,
        "POST /swarm/join",
        "{ListenAddr: '0.0.0.0:2377', RemoteAddrs: ['198.18.0.1:2377'], Availability: 'drain', JoinToken: '%s'}"
            .formatted(token));
  }

  private int setRole(int node, String role) {
    return probe.edit(probe.record(node), spec -> spec.put("Role", role));
  }

  private JsonNode managerStatus() {
    return probe.get(1, probe.record(2)).path("ManagerStatus");
  }

  private boolean isManager() {
    return probe.get(2, "/info").at("/Swarm/ControlAvailable").asBoolean();
  }

  private String state() {
    return probe.get(2, "/info").at("/Swarm/LocalNodeState").asText();
  }
}

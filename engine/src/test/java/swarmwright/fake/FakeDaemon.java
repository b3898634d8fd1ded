package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.lab.TestJson;

/** One machine's Docker daemon, and what a test can do to it from outside the API. */
public final class FakeDaemon {
  static final List<String> DRIVERS = List.of("bridge", "host", "macvlan", "null", "overlay");
  private static final Duration RESTART = Duration.ofSeconds(2);

  final FakeSwarm world;
  final int number;
  final FakeNetworks networks;
  final FakeContainers containers;
  final FakeMembership membership;
  public final FakeImages images = new FakeImages(this);
  public final FakeHost host = new FakeHost();
  public final FakeStateFile stateFile = new FakeStateFile(this);
  private String firewall = "iptables";
  final FakeSteering steering = new FakeSteering(this);

  /** daemon.json, as it was at the last start. */
  JsonNode config = Trees.object();

  private String rejectedKey = "";
  private boolean up = true;
  private boolean failsToStart;
  private int restarts;
  private long gossipsAt;
  private Path folder;
  private String hostname;

  FakeDaemon(FakeSwarm world, int number) {
    this.world = world;
    this.number = number;
    hostname = "n" + number;
    networks = new FakeNetworks(this);
    containers = new FakeContainers(this);
    membership = new FakeMembership(this);
  }

  /** For {@code docker_host}, {@code manager_host} and {@code nodes}. */
  public String host() {
    return "tcp://n" + number + ":2375";
  }

  public String hostname() {
    return hostname;
  }

  public void rename(String to) {
    hostname = to;
  }

  /** Where the other nodes see it. Nothing listens there. */
  public String address() {
    return "198.18.0." + number;
  }

  /**
   * What it says its address is, and a probe knows it by. A connection there stays on this machine.
   */
  public String advertised() {
    return "127.0.0." + number;
  }

  /** Empty outside a swarm. */
  public String nodeId() {
    return membership.node == null ? "" : membership.node.id;
  }

  public boolean isUp() {
    return up;
  }

  public boolean isManager() {
    return membership.isRunning() && membership.node.inRaft;
  }

  /** How often it was restarted, by a test or by {@link #restartCommand}. */
  public int restarts() {
    return restarts;
  }

  /** Stops the daemon, and with it every container. */
  public void stop() {
    List.copyOf(containers.all).forEach(containers::stop);
    networks.dropSwarmNetworks();
    up = false;
    membership.daemonStopped();
  }

  public void start() {
    config = storedConfig();
    if (config.has(rejectedKey)) {
      return;
    }
    networks.remakeDocker0(config);
    up = true;
    membership.daemonStarted();
    containers.all.stream().filter(FakeContainer::startsWithTheDaemon).forEach(containers::start);
  }

  public void restart() {
    restarts++;
    stop();
    world.time.sleep(RESTART);
    if (!failsToStart) {
      start();
    }
  }

  /** For so long it knows no peer, as a sole manager does after a restart. */
  public void leaveGossip(Duration span) {
    gossipsAt = world.time.millis() + span.toMillis();
  }

  boolean isInGossip() {
    return world.time.millis() >= gossipsAt;
  }

  /** While this is set, a restart leaves the daemon down. */
  public void failToStart(boolean fails) {
    failsToStart = fails;
  }

  /** The node stays Ready, and never sets up an ingress network again. */
  public void wedge() {
    networks.wedged = true;
  }

  public void lagMeshWhile(BooleanSupplier condition) {
    steering.isBehind = condition;
  }

  /**
   * Its firewall drops a client's packets if {@code drops} holds for whether they are on a detour.
   */
  public void dropForwarded(Predicate<Boolean> drops) {
    steering.drops = drops;
  }

  public void useFirewall(String backEnd) {
    firewall = backEnd;
  }

  /** From now on the script that steers published ports fails here, with these words. */
  public void failSteering(String why) {
    steering.fault = why;
  }

  /** As {@code default-network-opts} for bridges in daemon.json. */
  public void defaultBridgeOption(String key, String value) {
    networks.bridgeDefaults.put(key, value);
  }

  /** Leaves an endpoint that has no container, as a crash can. */
  public void leakEndpoint(String network, String name) {
    FakeNetwork held = networks.find(network).orElseThrow();
    networks.endpoints.add(held, "ep-" + world.nextHexId(), name, held.nextAddress());
  }

  /** A command that leaves a file, at which the fake restarts this daemon. */
  public List<String> restartCommand() {
    return List.of("touch", folder().resolve("restart").toString());
  }

  public Path stateDir() {
    return folder().resolve("state");
  }

  public Path daemonConfig() {
    return folder().resolve("daemon.json");
  }

  public JsonNode storedConfig() {
    try {
      return Files.exists(daemonConfig())
          ? TestJson.parse(Files.readString(daemonConfig()))
          : Trees.object();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The daemon does not start while its daemon.json has this key. */
  public void reject(String key) {
    rejectedKey = key;
  }

  /** The text of each JSON file in {@link #stateDir}. */
  List<String> journals() {
    if (folder == null || Files.notExists(stateDir())) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(stateDir())) {
      List<String> texts = new ArrayList<>();
      for (Path file : files.filter(path -> path.toString().endsWith(".json")).toList()) {
        texts.add(Files.readString(file));
      }
      return texts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path folder() {
    if (folder == null) {
      folder = world.folder().resolve(hostname());
      folder.toFile().mkdir();
    }
    return folder;
  }

  void restartIfAsked() {
    if (folder != null && folder.resolve("restart").toFile().delete()) {
      restart();
    }
  }

  Optional<FakeCluster> cluster() {
    return membership.isRunning() ? Optional.of(membership.node.cluster) : Optional.empty();
  }

  /** Attaching a container to an overlay is a task, which has to be scheduled here. */
  boolean canAttach() {
    return membership.isRunning()
        && membership.node.takesTasks()
        && membership.node.cluster.nodes.hasLeader();
  }

  ObjectNode info() {
    ObjectNode info =
        Trees.object().put("Name", hostname()).put("DockerRootDir", stateFile.root().toString());
    DRIVERS.forEach(info.withArray("/Plugins/Network")::add);
    info.putObject("FirewallBackend").put("Driver", firewall);
    config
        .path("default-address-pools")
        .forEach(
            pool ->
                info.withArrayProperty("DefaultAddressPools")
                    .addObject()
                    .put("Base", pool.path("base").asText())
                    .put("Size", pool.path("size").asInt()));
    return info.set("Swarm", membership.info());
  }
}

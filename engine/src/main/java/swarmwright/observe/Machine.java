package swarmwright.observe;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.address.Subnet;
import swarmwright.docker.Containers;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Mount;
import swarmwright.docker.Role;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmState;
import swarmwright.platform.HostNetwork;
import swarmwright.platform.Link;
import swarmwright.swarm.JoinToken;
import swarmwright.swarm.MemberSurvey;
import swarmwright.swarm.NodeState;

/** Reads facts about a daemon's swarm membership from its machine, if the engine runs there too. */
public record Machine(Docker docker, Info info) {
  private static final int PROBE_MILLIS = 3000;

  /**
   * Surveys the node before a join or leave. {@code manager} is asked which role the token grants.
   * Unless the node has joined already, the connection to each of {@code remotes} is tested.
   */
  public MemberSurvey survey(
      NodeState node, Optional<JoinToken> token, Optional<Docker> manager, List<HostPort> remotes) {
    Map<HostPort, List<String>> resolved = new LinkedHashMap<>();
    Map<HostPort, String> unreachable = new LinkedHashMap<>();
    for (HostPort remote : remotes) {
      resolved.put(remote, resolve(remote));
      if (!info.isActive()) {
        probe(remote).ifPresent(why -> unreachable.put(remote, why));
      }
    }
    return new MemberSurvey(
        info,
        node,
        isThisOne()
            ? Optional.of(HostNetwork.links().stream().map(Link::name).toList())
            : Optional.empty(),
        mayHoldSwarmState(),
        token.flatMap(each -> rootCertificate().map(each::isFor)),
        token.flatMap(each -> manager.flatMap(daemon -> roleOf(each, daemon.swarm()))),
        resolved,
        unreachable,
        info.isActive() && manager.isEmpty() && remotes.isEmpty() ? servicesWithData() : List.of());
  }

  private List<String> servicesWithData() {
    Containers containers = docker.containers();
    return containers.list().stream()
        .filter(each -> each.isUp() && each.isTask())
        .filter(each -> containers.mounts(each.id()).stream().anyMatch(Mount::holdsLocalData))
        .flatMap(each -> each.replicatedService().stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static Optional<Role> roleOf(JoinToken token, Swarm swarm) {
    return token.secret().equals(swarm.workerToken())
        ? Optional.of(Role.WORKER)
        : Optional.of(Role.MANAGER).filter(unused -> token.secret().equals(swarm.managerToken()));
  }

  /** Returns the host's IP addresses, or none if its name does not resolve. */
  private static List<String> resolve(HostPort remote) {
    try {
      return Stream.of(InetAddress.getAllByName(remote.host()))
          .flatMap(each -> Subnet.address(each.getHostAddress()).stream())
          .toList();
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  /** Why the daemon's machine cannot connect to {@code remote}, if that can be tried from here. */
  public Optional<String> probe(HostPort remote) {
    if (!isThisOne()) {
      return Optional.empty();
    }
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(remote.host(), remote.port()), PROBE_MILLIS);
      return Optional.empty();
    } catch (UnknownHostException e) {
      return Optional.of(remote + ": the name does not resolve");
    } catch (IOException e) {
      return Optional.of(remote + ": " + String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
    }
  }

  /** A unix socket may be forwarded or mounted from elsewhere, so the hostnames must agree too. */
  public boolean isThisOne() {
    return docker.connection().isLocal() && HostNetwork.hostname().equals(info.hostname());
  }

  /** Returns true unless the node is known to have no raft state. */
  private boolean mayHoldSwarmState() {
    boolean neverJoined =
        info.nodeId().isEmpty() && (info.state() == SwarmState.PENDING || info.hasJoinError());
    return stateDirectory()
        .map(folder -> Files.exists(folder.resolve("raft")))
        .orElse(!neverJoined);
  }

  /**
   * Reads the root CA certificate that this node trusts. It is public, and identifies the swarm.
   */
  private Optional<byte[]> rootCertificate() {
    Optional<Path> file =
        stateDirectory().map(folder -> folder.resolve("certificates/swarm-root-ca.crt"));
    try {
      return file.isPresent() ? Optional.of(Files.readAllBytes(file.get())) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private Optional<Path> stateDirectory() {
    return Optional.of(Path.of(info.rootDir(), "swarm"))
        .filter(folder -> isThisOne() && Files.isReadable(folder));
  }
}

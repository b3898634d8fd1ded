package swarmwright.detour;

import static swarmwright.protocol.ErrorCode.DETOUR_UNUSABLE;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import swarmwright.address.Subnet;
import swarmwright.docker.Container;
import swarmwright.docker.Containers;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Info;
import swarmwright.docker.Program;
import swarmwright.json.Word;
import swarmwright.observe.Observer;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.safety.Script;
import swarmwright.services.Detour;
import swarmwright.services.PortRedirect;
import swarmwright.services.ServiceChange;
import swarmwright.swarm.NetworkCopy;

/** Runs the redirect script on one node, again and again for as long as the script asks for it. */
final class RedirectJob {
  /** The container for the verbs that set no rule. That of the others is the marker. */
  static final String JOB_CONTAINER = Detour.MARKER + "-job";

  /** What the script is to do. */
  enum Verb implements Word {
    CHECK,
    TRIAL,
    ON,
    MESH,
    OFF
  }

  private static final int TRY_AGAIN = 75;

  /** Legacy iptables shares this lock with dockerd. The nftables variant has no such file. */
  private static final String IPTABLES_LOCK = "/run/xtables.lock";

  private final StepContext context;
  private final String host;
  private final Verb verb;
  private final PortRedirect redirect;
  private String name;
  private int tries;
  private boolean isStarted;
  private boolean usesPeer;
  private String complaint = "the script still runs";

  RedirectJob(StepContext context, String host, Verb verb) {
    this.context = context;
    this.host = host;
    this.verb = verb;
    this.name = host;
    this.redirect = context.change(ServiceChange.class).redirect().orElseThrow();
  }

  Docker docker() {
    return context.observer().daemons().dial().apply(host);
  }

  boolean usesPeer() {
    return usesPeer;
  }

  /** Starts or polls the script, and returns what is outstanding, if anything. */
  Optional<String> advance() {
    try {
      return (isStarted ? hasSucceeded() : start())
          ? Optional.empty()
          : Optional.of("on " + name + ", " + complaint);
    } catch (DockerException e) {
      if (e.isTransient()) {
        return Optional.of(e.getMessage());
      }
      throw unusable(e.getMessage());
    }
  }

  private String container() {
    return setsRules() ? Detour.MARKER : JOB_CONTAINER;
  }

  private boolean setsRules() {
    return verb == Verb.TRIAL || verb == Verb.ON;
  }

  /** Returns false: a job that has just started has not succeeded. */
  private boolean start() {
    Docker docker = docker();
    Info info = docker.info();
    name = info.hostname();
    Program program = Script.STEER.on(docker, arguments(docker, info));
    Containers containers = docker.containers();
    // A killed run's script may still be at work, and two must not edit the rules at once.
    for (Container other : containers.list()) {
      if (other.name().equals(container())
          || (other.isUp() && Set.of(JOB_CONTAINER, Detour.MARKER).contains(other.name()))) {
        containers.remove(other.id());
      }
    }
    try {
      containers.create(container(), program, "host", List.of(IPTABLES_LOCK));
    } catch (DockerException e) {
      if (!e.names(IPTABLES_LOCK)) {
        throw e;
      }
      containers.create(container(), program, "host", List.of());
    }
    containers.start(container());
    isStarted = true;
    return false;
  }

  private boolean hasSucceeded() {
    Containers containers = docker().containers();
    Optional<Integer> status = containers.exitStatus(container());
    if (status.isEmpty()) {
      return false;
    }
    List<String> output = containers.output(container());
    if (status.get() == 0) {
      // Warnings about the mesh are given later, when the ports go back to it.
      if (verb != Verb.MESH) {
        output.forEach(line -> context.warn("On " + name + ", " + Words.sentence(line)));
      }
      return true;
    }
    complaint =
        output.isEmpty()
            ? "the script ended with status " + status.get()
            : String.join(" ", output);
    // A higher status means a signal, for example from a restart of the daemon.
    if (status.get() != TRY_AGAIN && status.get() <= 128) {
      throw unusable(complaint);
    }
    isStarted = false;
    tries++;
    return false;
  }

  private Failure unusable(String why) {
    return new Failure(
        DETOUR_UNUSABLE,
        "The detour cannot be "
            + (verb == Verb.OFF || verb == Verb.MESH ? "taken down" : "built")
            + " on "
            + name
            + ": "
            + why);
  }

  private List<String> arguments(Docker docker, Info info) {
    List<Endpoint> onBridge =
        Observer.node(docker, info, false).gwbridge().map(NetworkCopy::endpoints).orElse(List.of());
    Set<String> relays = new HashSet<>();
    for (Container container : docker.containers().list()) {
      if (container.isUp()
          && container.isTask()
          && container.labels().containsKey(Container.OWN_LABEL)) {
        relays.add(container.id());
      }
    }
    Optional<String> relay = address(onBridge, endpoint -> relays.contains(endpoint.key()));
    List<String> peers =
        redirect.peers().stream().filter(peer -> !peer.equals(info.nodeAddress())).toList();
    if (setsRules() && relay.isEmpty() && peers.isEmpty()) {
      throw unusable("it has no relay, and no peer has one");
    }
    usesPeer = relay.isEmpty() && !peers.isEmpty();
    // Before the relay runs, a check only needs some address to try the rules with.
    String peer = peers.isEmpty() ? info.nodeAddress() : peers.get(tries % peers.size());

    List<String> arguments =
        new ArrayList<>(
            List.of(
                verb.word(),
                usesPeer ? "peer" : "relay",
                relay.orElse(peer),
                address(onBridge, Endpoint::isIngressSandbox).orElse("none"),
                info.nodeAddress(),
                info.usesNftables() ? "nftables" : "iptables",
                info.version()));
    redirect.ports().forEach(port -> arguments.add(port.protocol() + "/" + port.published()));
    return arguments;
  }

  private static Optional<String> address(List<Endpoint> endpoints, Predicate<Endpoint> wanted) {
    return endpoints.stream()
        .filter(wanted)
        .findFirst()
        .flatMap(endpoint -> Subnet.address(endpoint.ipv4()));
  }
}

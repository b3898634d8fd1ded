package swarmwright.network;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Memberships;
import swarmwright.docker.Network;
import swarmwright.docker.Service;
import swarmwright.plan.Journal;
import swarmwright.plan.Run;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Spelling;

/** One daemon before any change. Each part is read once, and only if it is needed. */
final class Inventory {
  /** Docker's short ID. Anything shorter could be a name, and is only ever that. */
  private static final int SHORT_ID = 12;

  private final Run run;
  private @Nullable List<Network> networks;
  private @Nullable Info info;
  private @Nullable Boolean hasJournal;
  private @Nullable List<Container> containers;
  private @Nullable List<Service> services;

  Inventory(Run run) {
    this.run = run;
  }

  Docker docker() {
    return run.docker();
  }

  List<Network> networks() {
    if (networks == null) {
      networks = docker().networks().list();
    }
    return networks;
  }

  Info info() {
    if (info == null) {
      info = docker().info();
    }
    return info;
  }

  /** Call this on a manager. */
  boolean hasJournal() {
    if (hasJournal == null) {
      hasJournal = Journal.find(docker()).isPresent();
    }
    return hasJournal;
  }

  List<Container> containers() {
    if (containers == null) {
      containers = docker().containers().list();
    }
    return containers;
  }

  /** As listed: on a manager that is the cluster's copy, which has every setting. */
  Optional<Network> network(String nameOrId) {
    return one("network", nameOrId, networks(), Network::name, Network::id);
  }

  Optional<Container> container(String nameOrId) {
    return one(
        "container", nameOrId.replaceFirst("^/", ""), containers(), Container::name, Container::id);
  }

  /** The containers that are set to use the network, stopped ones and tasks too. */
  List<Container> containersOn(Network network) {
    return containers().stream()
        .filter(
            container ->
                container.networks().entrySet().stream()
                    .anyMatch(
                        entry -> Memberships.refersTo(entry.getKey(), entry.getValue(), network)))
        .sorted(Comparator.comparing(Container::name))
        .toList();
  }

  /** By name. Only a manager knows any. */
  List<String> servicesOn(Network network) {
    if (!network.isSwarmScoped() || !info().isManager()) {
      return List.of();
    }
    if (services == null) {
      services = docker().services().list();
    }
    return services.stream()
        .filter(
            service ->
                network.isIngress()
                    ? service.spec().usesIngress()
                    : service.spec().attachments().stream()
                        .anyMatch(attachment -> attachment.target().equals(network.id())))
        .map(Service::name)
        .toList();
  }

  private static <T> Optional<T> one(
      String noun, String typed, List<T> all, Function<T, String> name, Function<T, String> id) {
    List<T> found = all.stream().filter(each -> name.apply(each).equals(typed)).toList();
    if (found.isEmpty() && typed.length() >= SHORT_ID) {
      found = all.stream().filter(each -> id.apply(each).startsWith(typed)).toList();
    }
    if (found.size() > 1) {
      throw new Failure(
          NetworkCode.AMBIGUOUS_NAME,
          Spelling.quote(typed)
              + " could mean "
              + Words.named(noun, found.stream().map(id).toList())
              + ". Nothing was changed. Give the ID in place of the name.");
    }
    return found.stream().findFirst();
  }
}

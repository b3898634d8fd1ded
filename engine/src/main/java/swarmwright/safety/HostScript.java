package swarmwright.safety;

import java.util.ArrayList;
import java.util.List;
import swarmwright.docker.Container;
import swarmwright.docker.ContainerState;
import swarmwright.docker.Containers;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.observe.HostReader;
import swarmwright.observe.Machine;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.platform.Command;

/**
 * Runs survey.sh on a node: as a program if this process is root there, and otherwise in a
 * container that is removed again with its image.
 */
public final class HostScript implements HostReader {
  private static final String NODE_ROOT = "/node";

  @Override
  public boolean isDirect(Observer observer) {
    Docker docker = observer.daemons().node();
    return observer.isAtHome()
        && System.getProperty("user.name").equals("root")
        && new Machine(docker, observer.waiter().read("the daemon's state", docker::info))
            .isThisOne();
  }

  @Override
  public List<String> read(Observer observer) {
    List<String> lines = new ArrayList<>();
    if (isDirect(observer)) {
      new Command(Script.SURVEY.command(List.of()))
          .run(observer.waiter().patience(), output -> output.lines().forEach(lines::add));
    } else {
      observer
          .waiter()
          .persist(
              "the node to be read",
              () -> {
                lines.clear();
                lines.addAll(inContainer(observer.daemons().node(), observer.waiter()));
              });
    }
    return lines;
  }

  private static List<String> inContainer(Docker docker, Waiter waiter) {
    Containers containers = docker.containers();
    String name = Script.SURVEY_NAME + "-" + ProcessHandle.current().pid();
    try {
      // Remove the containers that a killed run has left.
      containers.list().stream()
          .filter(
              each ->
                  each.name().startsWith(Script.SURVEY_NAME)
                      && each.labels().containsKey(Container.OWN_LABEL)
                      && (each.name().equals(name) || each.state() == ContainerState.EXITED))
          .forEach(each -> containers.remove(each.id()));
      containers.createObserver(name, Script.SURVEY.on(docker, List.of(NODE_ROOT)), NODE_ROOT);
      containers.start(name);
      waiter.tryUntil(
          "the node's firewall and sockets to be read",
          () ->
              containers.exitStatus(name).isPresent()
                  ? List.of()
                  : List.of("the script still runs"));
      return containers.output(name);
    } catch (DockerException e) {
      if (e.isTransient()) {
        throw e;
      }
      return List.of();
    } finally {
      containers.remove(name);
      removeImage(docker);
    }
  }

  /** If another run is using the image, that run removes it. */
  private static void removeImage(Docker docker) {
    try {
      docker.images().remove(Script.SURVEY.image());
    } catch (DockerException e) {
      if (!e.isConflict()) {
        throw e;
      }
    }
  }
}

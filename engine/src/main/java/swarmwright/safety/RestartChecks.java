package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.LOCAL_DATA;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import swarmwright.docker.ImageName;
import swarmwright.docker.Mount;
import swarmwright.docker.RegistryAnswer;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.swarm.ServerSurvey;

/** What a service loses when its tasks are replaced, even on their own nodes. */
final class RestartChecks {
  private RestartChecks() {}

  private static Stream<Service> restarted(CheckInput input) {
    return input.removals().services.values().stream()
        .filter(service -> service.spec().runsContainers())
        .filter(service -> !input.replacedTasks(service).isEmpty());
  }

  /** The nodes with a task of the service that is replaced, and that no survey shows. */
  private static List<String> unseenNodes(CheckInput input, Service service) {
    return input.replacedTasks(service).stream()
        .map(Task::nodeId)
        .filter(id -> input.surveyOf(id).isEmpty())
        .distinct()
        .toList();
  }

  static Stream<Dependency> unnamedVolumes(CheckInput input) {
    List<Dependency> found = new ArrayList<>();
    for (Service service : restarted(input).toList()) {
      input
          .images()
          .tasksOf(service)
          .forEach(
              (node, tasks) -> {
                if (input.removals().replaces(service, node)) {
                  pathsWithData(tasks)
                      .map(path -> lostVolume(service, path, "holds data"))
                      .forEach(lost -> found.add(lost.on(input.nameOf(node))));
                }
              });
      for (String node : unseenNodes(input, service)) {
        for (String path : unnamedPaths(input, service)) {
          String state = "may hold data, which shows if every daemon is in nodes";
          found.add(lostVolume(service, path, state).on(input.nameOf(node)));
        }
      }
    }
    return found.stream();
  }

  private static Stream<String> pathsWithData(List<ServerSurvey.RunningTask> tasks) {
    return tasks.stream()
        .flatMap(task -> task.volumes().unnamed().entrySet().stream())
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey);
  }

  private static Set<String> unnamedPaths(CheckInput input, Service service) {
    Set<String> paths = new TreeSet<>();
    input
        .servers()
        .image(service.spec().image())
        .ifPresent(image -> image.volumes().forEach(path -> paths.add(clean(path))));
    for (Mount mount : service.spec().mounts()) {
      if (mount.type().equals("volume") && !mount.isNamedVolume() && !mount.isRemote()) {
        paths.add(clean(mount.target()));
      } else {
        paths.remove(clean(mount.target()));
      }
    }
    return paths;
  }

  private static String clean(String path) {
    return path.replaceFirst("(?<=.)/+$", "");
  }

  private static Dependency lostVolume(Service service, String path, String state) {
    return Dependency.risk(
            Dependency.id("volume", service.name(), path),
            "service %s has a volume with no name at %s that %s, and a new task gets an empty one"
                .formatted(service.name(), path, state),
            "Copy the data to a named volume, and mount that there")
        .coded(LOCAL_DATA);
  }

  /** Only a daemon that has an image can say whether it declares a volume. */
  static Stream<Dependency> unseenImages(CheckInput input) {
    String what =
        "tasks run images that no daemon in reach has, so it is not"
            + " known whether they keep data in a volume with no name";
    String wayOn = "List every daemon in nodes, or use the role swarm_network";
    return restarted(input)
        .flatMap(
            service ->
                unseenNodes(input, service).stream()
                    .filter(unused -> input.servers().image(service.spec().image()).isEmpty()))
        .map(input::nameOf)
        .map(node -> Dependency.risk(Dependency.id("unseen", node), what, wayOn).on(node));
  }

  static Stream<Dependency> images(CheckInput input) {
    List<Dependency> found = new ArrayList<>();
    for (Service service : restarted(input).filter(RunningImages::isByTag).toList()) {
      String what = "service " + service.name() + " names its image as " + service.spec().image();
      String wayOn = "Deploy it with the digest or the tag of the image that it is to run";
      whyAnotherImage(input, service)
          .map(why -> Dependency.risk(imageId(service.name()), what + ", " + why, wayOn))
          .ifPresent(found::add);
    }
    return found.stream();
  }

  static String imageId(String service) {
    return Dependency.id("image", service);
  }

  private static Optional<String> whyAnotherImage(CheckInput input, Service service) {
    ImageName image = service.spec().image();
    RegistryAnswer.Kind registry =
        input
            .images()
            .registry(service)
            .map(RegistryAnswer::kind)
            .orElse(RegistryAnswer.Kind.LACKING);
    if (registry == RegistryAnswer.Kind.FOUND) {
      return Optional.of(
              "which is another image in the registry by now, and a new task would pull that")
          .filter(unused -> !input.images().isPulledAsItIs(service));
    }
    // The default registry denies a name that it does not have, such as one that was built here.
    if (registry == RegistryAnswer.Kind.DENIED && !image.registry().isEmpty()) {
      return Optional.of(
          "and its registry does not say without a login whether a new task would pull another");
    }
    for (Map.Entry<String, List<ServerSurvey.RunningTask>> node :
        input.images().tasksOf(service).entrySet()) {
      Optional<String> next =
          input.surveyOf(node.getKey()).flatMap(survey -> survey.imageFor(image));
      if (!node.getValue().stream().allMatch(task -> next.equals(Optional.of(task.imageId())))) {
        return Optional.of(
            "which on "
                + input.nameOf(node.getKey())
                + " is no longer the image that its task runs");
      }
    }
    return Optional.empty();
  }

  static Stream<Dependency> pickedPorts(CheckInput input) {
    return restarted(input)
        .filter(
            service ->
                service.spec().ports().stream()
                    .anyMatch(port -> !port.usesIngress() && port.published() == 0))
        .map(
            service ->
                Dependency.risk(
                    Dependency.id("ports", "service", service.name()),
                    "a host-mode port of service "
                        + service.name()
                        + " has no number, and Docker picks a new one for each new task",
                    "Give the port a number"));
  }

  /** A drain would not restart such a task at all, and has its own check for that. */
  static Stream<Dependency> oneShots(CheckInput input) {
    return restarted(input)
        .filter(service -> input.removals().whollyReplaced.contains(service.name()))
        .filter(service -> service.spec().restartCondition() == ServiceSpec.RestartCondition.NONE)
        .map(
            service ->
                Dependency.risk(
                    Dependency.id("rerun", service.name()),
                    "service "
                        + service.name()
                        + " has the restart condition none and still runs, and would be stopped and"
                        + " run again from the beginning",
                    "Let it end, and remove it"));
  }
}

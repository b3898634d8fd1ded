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

  private static Stream<Service> restarted(CheckInput subject) {
    return subject.removals().services.values().stream()
        .filter(
            service ->
                service.spec().runsContainers() && !subject.replacedTasks(service).isEmpty());
  }

  /** The nodes with a task of the service that is replaced, and that no survey shows. */
  private static List<String> unseenNodes(CheckInput subject, Service service) {
    return subject.replacedTasks(service).stream()
        .map(Task::nodeId)
        .filter(id -> subject.surveyOf(id).isEmpty())
        .distinct()
        .toList();
  }

  static Stream<Dependency> unnamedVolumes(CheckInput subject) {
    return restarted(subject)
        .flatMap(
            service -> {
              List<Dependency> found = new ArrayList<>();
              subject
                  .images()
                  .tasksOf(service)
                  .forEach(
                      (node, tasks) ->
                          tasks.stream()
                              .filter(unused -> subject.removals().replaces(service, node))
                              .flatMap(task -> task.volumes().unnamed().entrySet().stream())
                              .filter(Map.Entry::getValue)
                              .forEach(
                                  volume ->
                                      found.add(
                                          lostVolume(service, volume.getKey(), "holds data")
                                              .on(subject.nameOf(node)))));
              for (String node : unseenNodes(subject, service)) {
                unnamedPaths(subject, service)
                    .forEach(
                        path ->
                            found.add(
                                lostVolume(
                                        service,
                                        path,
                                        "may hold data, which shows if every daemon is in nodes")
                                    .on(subject.nameOf(node))));
              }
              return found.stream();
            });
  }

  private static Set<String> unnamedPaths(CheckInput subject, Service service) {
    Set<String> paths = new TreeSet<>();
    subject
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
            "service "
                + service.name()
                + " has a volume with no name at "
                + path
                + " that "
                + state
                + ", and a new task gets an empty one",
            "Copy the data to a named volume, and mount that there")
        .coded(LOCAL_DATA);
  }

  /** Only a daemon that has an image can say whether it declares a volume. */
  static Stream<Dependency> unseenImages(CheckInput subject) {
    return restarted(subject)
        .flatMap(
            service ->
                unseenNodes(subject, service).stream()
                    .filter(unused -> subject.servers().image(service.spec().image()).isEmpty())
                    .map(
                        node ->
                            Dependency.risk(
                                    Dependency.id("unseen", subject.nameOf(node)),
                                    "tasks run images that no daemon in reach has, so it is not"
                                        + " known whether they keep data in a volume with no name",
                                    "List every daemon in nodes, or use the role swarm_network")
                                .on(subject.nameOf(node))));
  }

  static Stream<Dependency> images(CheckInput subject) {
    return restarted(subject)
        .filter(RunningImages::isByTag)
        .flatMap(
            service ->
                whyAnotherImage(subject, service)
                    .map(
                        why ->
                            Dependency.risk(
                                imageId(service.name()),
                                "service "
                                    + service.name()
                                    + " names its image as "
                                    + service.spec().image()
                                    + ", "
                                    + why,
                                "Deploy it with the digest or the tag of the image that it is to"
                                    + " run"))
                    .stream());
  }

  static String imageId(String service) {
    return Dependency.id("image", service);
  }

  private static Optional<String> whyAnotherImage(CheckInput subject, Service service) {
    ImageName image = service.spec().image();
    RegistryAnswer.Kind registry =
        subject
            .images()
            .registry(service)
            .map(RegistryAnswer::kind)
            .orElse(RegistryAnswer.Kind.LACKING);
    if (registry == RegistryAnswer.Kind.FOUND) {
      return Optional.of(
              "which is another image in the registry by now, and a new task would pull that")
          .filter(unused -> !subject.images().isPulledAsItIs(service));
    }
    // The default registry denies a name that it does not have, such as one that was built here.
    if (registry == RegistryAnswer.Kind.DENIED && !image.registry().isEmpty()) {
      return Optional.of(
          "and its registry does not say without a login whether a new task would pull another");
    }
    for (Map.Entry<String, List<ServerSurvey.RunningTask>> node :
        subject.images().tasksOf(service).entrySet()) {
      Optional<String> next =
          subject.surveyOf(node.getKey()).flatMap(survey -> survey.imageFor(image));
      if (!node.getValue().stream().allMatch(task -> next.equals(Optional.of(task.imageId())))) {
        return Optional.of(
            "which on "
                + subject.nameOf(node.getKey())
                + " is no longer the image that its task runs");
      }
    }
    return Optional.empty();
  }

  static Stream<Dependency> pickedPorts(CheckInput subject) {
    return restarted(subject)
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

  /** A drain would not start it again at all, and has a guard for that. */
  static Stream<Dependency> oneShots(CheckInput subject) {
    return restarted(subject)
        .filter(
            service ->
                subject.removals().whollyReplaced.contains(service.name())
                    && service.spec().restartCondition() == ServiceSpec.RestartCondition.NONE)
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

package swarmwright.swarm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.ImageName;
import swarmwright.docker.Volumes;

/**
 * What a node's daemon holds that a change could take something from.
 *
 * @param containers the standalone ones, running or not
 * @param images the short ID of each, by each of its tags and by that ID
 */
public record ServerSurvey(
    String hostname,
    List<ContainerDetail> containers,
    List<RunningTask> tasks,
    Map<String, String> images,
    DaemonAddresses settings,
    boolean dropsMacOnConnect) {
  /**
   * A task's container.
   *
   * @param imageId the short one
   * @param digests by which registries know its image
   */
  public record RunningTask(
      String serviceId, String imageId, List<String> digests, Volumes.OfTask volumes) {}

  /** The short ID of the image that a task would get here without a pull. */
  public Optional<String> imageFor(ImageName name) {
    return Optional.ofNullable(images.get(name.key()));
  }
}

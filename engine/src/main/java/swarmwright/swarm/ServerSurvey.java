package swarmwright.swarm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.ImageName;
import swarmwright.docker.Volumes;

/**
 * The containers, images and settings on a node that a change could affect.
 *
 * @param containers the standalone containers, running or not
 * @param images each image's short ID, by each of its tags and by that ID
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
   * @param imageId the image's short ID
   * @param digests the image's registry digests
   */
  public record RunningTask(
      String serviceId, String imageId, List<String> digests, Volumes.OfTask volumes) {}

  /** The short ID of the image that a task would get here without a pull. */
  public Optional<String> imageFor(ImageName name) {
    return Optional.ofNullable(images.get(name.key()));
  }
}

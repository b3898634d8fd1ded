package swarmwright.services;

import static swarmwright.protocol.ErrorCode.SLOW_TO_STOP;
import static swarmwright.protocol.ErrorCode.UPDATE_IN_PROGRESS;

import java.time.Duration;
import java.util.List;
import swarmwright.docker.Service;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Words;

/** The checks before any update of a service, or any stop of its tasks. */
public final class UpdateGuards {
  private UpdateGuards() {}

  public static void refuseMidUpdate(Service service, Obstacles obstacles) {
    obstacles.add(
        UPDATE_IN_PROGRESS,
        "An update of service %s is in progress (%s). Let it end, or roll it back"
            .formatted(service.name(), service.updateState()));
  }

  public static void checkGrace(Service service, Duration patience, Obstacles obstacles) {
    Duration grace = service.spec().stopGracePeriod().orElse(SavedService.USUAL_GRACE);
    obstacles.addIf(
        grace.compareTo(patience) >= 0 && grace.compareTo(SavedService.USUAL_GRACE) > 0,
        SLOW_TO_STOP,
        "A task of service %s may take %s s to stop, and wait_timeout is %s s. Set it above that"
            .formatted(service.name(), grace.toSeconds(), patience.toSeconds()));
  }

  /** For services that the run updates. */
  public static void warnOfRollbacks(List<Service> services, Obstacles obstacles) {
    List<String> names = services.stream().filter(Service::canRollBack).map(Service::name).toList();
    if (!names.isEmpty()) {
      obstacles.warn(
          "Afterwards, \"docker service rollback\" no longer brings back the previous version of "
              + Words.named("service", names)
              + ".");
    }
  }
}

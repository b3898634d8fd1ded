package swarmwright.plan;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;

/** Why something is not begun. Its code is that of the first obstacle. */
public final class Refusal extends Failure {
  record Obstacle(Code code, String message) {}

  private final String reason;
  private final List<Obstacle> obstacles;

  Refusal(String action, List<Obstacle> obstacles) {
    super(
        obstacles.get(0).code(),
        reason(action, obstacles) + (obstacles.size() == 1 ? " " : "\n") + "Nothing was changed.");
    this.reason = reason(action, obstacles);
    this.obstacles = obstacles;
  }

  private static String reason(String action, List<Obstacle> obstacles) {
    return "Cannot "
        + action
        + (obstacles.size() == 1
            ? ". " + obstacles.get(0).message()
            : obstacles.stream()
                .map(each -> "\n- " + each.message())
                .collect(Collectors.joining("", ":", "")));
  }

  @Override
  public String reason() {
    return reason;
  }

  @Override
  public Map<String, Object> details() {
    return Map.of(
        "obstacles",
        obstacles.stream()
            .map(each -> Map.of("code", each.code().text(), "msg", each.message()))
            .toList());
  }
}

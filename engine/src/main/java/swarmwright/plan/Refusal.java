package swarmwright.plan;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;

/**
 * The failure of a request that was refused before any change. Its code is that of the first
 * obstacle.
 */
public final class Refusal extends Failure {
  record Obstacle(Code code, String message) {}

  private final String reason;
  private final List<Obstacle> obstacles;

  private final List<Verdict> verdicts;
  private final List<String> toAccept;

  Refusal(String action, List<Obstacle> obstacles, List<Verdict> verdicts, List<String> toAccept) {
    super(
        obstacles.get(0).code(),
        reason(action, obstacles, toAccept)
            + (obstacles.size() == 1 && toAccept.isEmpty() ? " " : "\n")
            + "Nothing was changed.");
    this.reason = reason(action, obstacles, toAccept);
    this.obstacles = obstacles;
    this.verdicts = verdicts;
    this.toAccept = toAccept;
  }

  private static String reason(String action, List<Obstacle> obstacles, List<String> toAccept) {
    return "Cannot "
        + action
        + (obstacles.size() == 1
            ? ". " + obstacles.get(0).message()
            : obstacles.stream()
                .map(each -> "\n- " + each.message())
                .collect(Collectors.joining("", ":", "")))
        + (toAccept.isEmpty()
            ? ""
            : toAccept.stream()
                .collect(
                    Collectors.joining(
                        "\", \"",
                        "\nTo go on with the risks that you accept, set accept: [\"",
                        "\"]")));
  }

  public List<Verdict> verdicts() {
    return verdicts;
  }

  @Override
  public String reason() {
    return reason;
  }

  @Override
  public Map<String, Object> details(UnaryOperator<String> wording) {
    return Map.of(
        "obstacles",
        obstacles.stream()
            .map(each -> Map.of("code", each.code().text(), "msg", wording.apply(each.message())))
            .toList(),
        "verdicts",
        verdicts,
        "accept",
        toAccept);
  }
}

package swarmwright.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;

/** Collects all that stands in the way, so that one refusal names everything. */
public final class Obstacles {
  private record Obstacle(Code code, String message) {}

  private final List<Obstacle> found = new ArrayList<>();

  public void add(Code code, String message) {
    found.add(new Obstacle(code, Words.sentence(message)));
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  /** Fails, with the first obstacle's code, if there is any. */
  public void refuseIfAny(String action) {
    if (found.isEmpty()) {
      return;
    }
    String message =
        found.size() == 1
            ? "Cannot " + action + ". " + found.get(0).message() + " Nothing was changed."
            : found.stream()
                .map(obstacle -> "\n- " + obstacle.message())
                .collect(
                    Collectors.joining("", "Cannot " + action + ":", "\nNothing was changed."));
    throw new Failure(found.get(0).code(), message) {
      @Override
      public Map<String, Object> details() {
        return Map.of(
            "obstacles",
            found.stream()
                .map(each -> Map.of("code", each.code().text(), "msg", each.message()))
                .toList());
      }
    };
  }
}

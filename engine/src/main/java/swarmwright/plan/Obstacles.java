package swarmwright.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import swarmwright.protocol.Code;
import swarmwright.protocol.LikeWarnings;
import swarmwright.protocol.Words;

/**
 * Collects the obstacles, warnings and verdicts of a plan, so that one refusal can name them all.
 */
public final class Obstacles {
  private final List<Refusal.Obstacle> found = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  private final List<Verdict> verdicts = new ArrayList<>();
  private final Set<String> toAccept = new LinkedHashSet<>();

  /** Records a verdict. The caller also adds an obstacle if the verdict is a refusal. */
  public void note(Verdict verdict) {
    verdicts.add(verdict);
  }

  /** Makes a refusal end with these IDs, as the value to give the option {@code accept}. */
  public void offer(Collection<String> ids) {
    toAccept.addAll(ids);
  }

  public List<Verdict> verdicts() {
    return List.copyOf(verdicts);
  }

  public void add(Code code, String message) {
    found.add(new Refusal.Obstacle(code, Words.sentence(message)));
  }

  public void addIf(boolean isWrong, Code code, String message) {
    if (isWrong) {
      add(code, message);
    }
  }

  /**
   * Adds the obstacles and warnings of one change among several. Each obstacle gets {@code heading}
   * in front.
   */
  public void addAll(String heading, Obstacles others) {
    others.found.forEach(each -> add(each.code(), heading + each.message()));
    warnings.addAll(others.warnings);
  }

  public void warn(String warning) {
    warnings.add(warning);
  }

  public void dropWarnings() {
    warnings.clear();
  }

  public List<String> warnings() {
    return LikeWarnings.merge(warnings);
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  public void refuseIfAny(String action) {
    if (!found.isEmpty()) {
      throw new Refusal(
          action, found.stream().distinct().toList(), verdicts(), List.copyOf(toAccept));
    }
  }
}

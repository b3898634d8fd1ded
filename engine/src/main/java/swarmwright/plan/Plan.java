package swarmwright.plan;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Steps in order. */
public record Plan<C>(List<Step<C>> steps) {
  public static <C> Plan<C> empty() {
    return new Plan<>(List.of());
  }

  public Plan<C> then(Plan<C> next) {
    return new Plan<>(Stream.concat(steps.stream(), next.steps.stream()).toList());
  }

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  /** The value of a result's {@code plan} key. */
  public List<Map<String, Object>> describe() {
    return steps.stream()
        .<Map<String, Object>>map(
            step ->
                new TreeMap<>(Map.of("step", step.description(), "interrupts", step.interrupts()))
                    .descendingMap())
        .toList();
  }

  public void apply(Run run, C context) {
    for (int i = 0; i < steps.size(); i++) {
      run.progress("[" + (i + 1) + "/" + steps.size() + "] " + steps.get(i).description());
      steps.get(i).apply(context);
    }
  }
}

package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.json.Json;

/** Amounts of memory, CPU and generic resources, by kind: what a node has, or a task reserves. */
public record Resources(Map<String, Long> amounts) {
  public static final Resources NONE = new Resources(Map.of());

  static Resources of(JsonNode raw) {
    Map<String, Long> amounts = new TreeMap<>();
    amounts.put("memory", raw.path("MemoryBytes").asLong());
    amounts.put("CPU", raw.path("NanoCPUs").asLong());
    for (JsonNode generic : raw.path("GenericResources")) {
      JsonNode counted = generic.path("DiscreteResourceSpec");
      amounts.merge(
          Json.text(counted.isObject() ? counted : generic.path("NamedResourceSpec"), "/Kind"),
          counted.isObject() ? counted.path("Value").asLong() : 1,
          Long::sum);
    }
    amounts.values().removeIf(amount -> amount == 0);
    return new Resources(amounts);
  }

  public boolean isEmpty() {
    return amounts.isEmpty();
  }

  /** Adds {@code other} multiplied by {@code times}, which may be negative. */
  public Resources plus(Resources other, long times) {
    Map<String, Long> sum = new TreeMap<>(amounts);
    other.amounts.forEach((kind, amount) -> sum.merge(kind, amount * times, Long::sum));
    return new Resources(sum);
  }

  public boolean covers(Resources wanted) {
    return wanted.amounts.entrySet().stream()
        .allMatch(each -> amounts.getOrDefault(each.getKey(), 0L) >= each.getValue());
  }

  /** Only the kinds that {@code other} has too. */
  public Resources ofKindsIn(Resources other) {
    Map<String, Long> shared = new TreeMap<>(amounts);
    shared.keySet().retainAll(other.amounts.keySet());
    return new Resources(shared);
  }
}

package swarmwright.docker;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an operator sets on a node. An update replaces all of it. Journals store it. */
public record NodeSpec(
    String name, Role role, Availability availability, Map<String, String> labels) {
  public NodeSpec withRole(Role role) {
    return new NodeSpec(name, role, availability, labels);
  }

  public NodeSpec withAvailability(Availability availability) {
    return new NodeSpec(name, role, availability, labels);
  }

  /** A null value removes the label. */
  public NodeSpec withLabel(String key, @Nullable String value) {
    Map<String, String> changed = new TreeMap<>(labels);
    changed.compute(key, (unused, old) -> value);
    return new NodeSpec(name, role, availability, changed);
  }
}

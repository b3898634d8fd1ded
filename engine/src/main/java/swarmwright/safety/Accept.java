package swarmwright.safety;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;

/** The option with which the operator accepts risks, by their IDs. */
public final class Accept {
  public static final Option<List<String>> OPTION = Option.textList("accept").orElse(List.of());

  private Accept() {}

  public static Set<String> in(Args args) {
    return new TreeSet<>(args.get(OPTION));
  }

  /** The ID of a service's downtime during a drain. */
  public static String downtimeOf(String service) {
    return Dependency.id("downtime", service);
  }
}

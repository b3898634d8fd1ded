package swarmwright.audit;

import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;

/** How much of one subnet is taken, and by what. */
record Usage(Subnet subnet, BigInteger size, Demand taken) {
  private static final BigInteger HUNDRED = BigInteger.valueOf(100);

  BigInteger free() {
    return size.subtract(BigInteger.valueOf(taken.total())).max(BigInteger.ZERO);
  }

  String arithmetic() {
    return taken.arithmetic() + " of " + size;
  }

  private int percent() {
    return BigInteger.valueOf(taken.total()).multiply(HUNDRED).divide(size).min(HUNDRED).intValue();
  }

  private String level() {
    if (free().signum() == 0) {
      return "error";
    }
    return percent() >= CapacityChecks.NEARLY_FULL_PERCENT ? "warning" : "good";
  }

  Map<String, Object> describe() {
    return new TreeMap<>(
        Map.of(
            "subnet", subnet.toString(),
            "size", size,
            "used", taken.total(),
            "free", free(),
            "percent", percent(),
            "level", level(),
            "used_by",
                new TreeMap<>(
                    Map.of(
                        "fixed",
                        taken.fixed(),
                        "nodes",
                        taken.nodes(),
                        "services",
                        taken.services(),
                        "containers",
                        taken.containers()))));
  }
}

package swarmwright.audit;

import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.address.Subnet;

/** How much of one subnet is taken, and by what. */
record Usage(Subnet subnet, BigInteger size, int fixed, int nodes, int services, int containers) {
  private static final BigInteger HUNDRED = BigInteger.valueOf(100);

  int used() {
    return fixed + nodes + services + containers;
  }

  BigInteger free() {
    return size.subtract(BigInteger.valueOf(used())).max(BigInteger.ZERO);
  }

  int percent() {
    return BigInteger.valueOf(used()).multiply(HUNDRED).divide(size).min(HUNDRED).intValue();
  }

  String arithmetic() {
    return fixed
        + " fixed + "
        + nodes
        + " for nodes + "
        + services
        + " for services + "
        + containers
        + " for tasks and containers = "
        + used()
        + " of "
        + size;
  }

  Map<String, Object> describe() {
    return new TreeMap<>(
        Map.of(
            "subnet",
            subnet.toString(),
            "size",
            size,
            "used",
            used(),
            "free",
            free(),
            "percent",
            percent(),
            "used_by",
            new TreeMap<>(
                Map.of(
                    "fixed",
                    fixed,
                    "nodes",
                    nodes,
                    "services",
                    services,
                    "containers",
                    containers))));
  }
}

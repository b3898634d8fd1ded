package swarmwright.docker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.protocol.Words;

/**
 * The keys of daemon.json that decide local networks' addresses and MTUs. What is not set is empty
 * or 0. Journals and saved plans store it.
 *
 * @param defaultMtus from {@code default-network-opts}, by driver
 */
public record DaemonSettings(
    String bip,
    String fixedCidr,
    String defaultGateway,
    List<AddressPool> addressPools,
    int mtu,
    Map<String, String> defaultMtus) {
  public static final DaemonSettings NONE = new DaemonSettings("", "", "", List.of(), 0, Map.of());

  public DaemonSettings withBridge(String bip, String fixedCidr, String defaultGateway) {
    return new DaemonSettings(bip, fixedCidr, defaultGateway, addressPools, mtu, defaultMtus);
  }

  public DaemonSettings withPools(List<AddressPool> addressPools) {
    return new DaemonSettings(bip, fixedCidr, defaultGateway, addressPools, mtu, defaultMtus);
  }

  public DaemonSettings withMtus(int mtu, Map<String, String> defaultMtus) {
    return new DaemonSettings(bip, fixedCidr, defaultGateway, addressPools, mtu, defaultMtus);
  }

  /** Returns each value as readable text, by its key in daemon.json. */
  public Map<String, String> byKey() {
    List<String> mtus = new ArrayList<>();
    new TreeMap<>(defaultMtus).forEach((driver, value) -> mtus.add(driver + " MTU " + value));
    return new TreeMap<>(
        Map.of(
            "bip",
            bip,
            "fixed-cidr",
            fixedCidr,
            "default-gateway",
            defaultGateway,
            "default-address-pools",
            Words.list(addressPools),
            "mtu",
            mtu == 0 ? "" : String.valueOf(mtu),
            "default-network-opts",
            Words.list(mtus)));
  }

  public List<String> keysThatDifferFrom(DaemonSettings other) {
    Map<String, String> differing = byKey();
    differing.entrySet().removeAll(other.byKey().entrySet());
    return List.copyOf(differing.keySet());
  }
}

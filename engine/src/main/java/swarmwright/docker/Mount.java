package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import swarmwright.json.Json;

/**
 * A mount in a service's spec.
 *
 * @param plugin a volume's driver; empty for Docker's own
 * @param isRemote whether a volume's options say that its data is on another machine
 */
public record Mount(
    String type, String source, String target, boolean readOnly, String plugin, boolean isRemote) {
  /** System paths that exist on every node and hold no application data. */
  private static final Pattern OF_THE_SYSTEM =
      Pattern.compile(
          "/|.*\\.sock|/(proc|sys|dev|run|var/run)(/.*)?"
              + "|/etc/(localtime|timezone|hostname|hosts|resolv\\.conf|machine-id|os-release|passwd|group)"
              + "|/(etc/(ssl/certs|ca-certificates|pki/ca-trust|pki/tls/certs)|lib|lib64|usr/(s?bin|lib|lib64|share/zoneinfo|share/ca-certificates))(/.*)?");

  static Mount of(JsonNode raw) {
    String driver = Json.text(raw, "/VolumeOptions/DriverConfig/Name");
    return new Mount(
        raw.path("Type").asText("bind"),
        Json.text(raw, "/Source"),
        Json.text(raw, "/Target"),
        raw.path("ReadOnly").asBoolean(),
        driver.equals("local") ? "" : driver,
        Json.text(raw, "/VolumeOptions/DriverConfig/Options/type")
            .matches("nfs4?|cifs|smb3|ceph|glusterfs"));
  }

  public boolean isNamedVolume() {
    return type.equals("volume") && !source.isEmpty();
  }

  /**
   * Whether the mount's content depends on the node. A spec cannot show that a bind mount or a
   * plugin's volume is the same on every node, so both are assumed to differ.
   */
  public boolean isFromNode() {
    if (type.equals("bind")) {
      String path = source.replaceFirst("(?<=.)/+$", "");
      return !OF_THE_SYSTEM.matcher(path).matches();
    }
    return isNamedVolume() && !isRemote;
  }

  /** Whether the mount depends on the node and may hold data that a task has written. */
  public boolean holdsLocalData() {
    return isFromNode() && (!readOnly || (isNamedVolume() && plugin.isEmpty()));
  }

  @Override
  public String toString() {
    return isNamedVolume() ? "volume " + source : source;
  }
}

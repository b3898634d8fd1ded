package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** What a daemon can do with networks. */
public record Capabilities(Docker docker) {
  /** The x of the API version 1.x that is spoken. */
  public int apiMinor() {
    return docker.api().minor();
  }

  /** The built-in network drivers and the enabled plugins. */
  public List<String> networkDrivers() {
    return Json.each(docker.api().get("/info").at("/Plugins/Network"), JsonNode::asText);
  }
}

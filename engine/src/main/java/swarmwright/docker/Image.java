package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import swarmwright.json.Json;

/**
 * An image on one daemon.
 *
 * @param digests its registry digests; none if it was built or loaded here
 * @param volumes the paths at which each of its containers gets a volume
 */
public record Image(String id, List<String> tags, List<String> digests, List<String> volumes) {
  static Image of(JsonNode raw) {
    return new Image(
        Json.text(raw, "/Id"),
        Json.each(raw.path("RepoTags"), JsonNode::asText),
        Json.each(raw.path("RepoDigests"), digest -> digest.asText().replaceFirst(".*@", "")),
        List.copyOf(Json.textMap(raw.at("/Config/Volumes")).keySet()));
  }
}

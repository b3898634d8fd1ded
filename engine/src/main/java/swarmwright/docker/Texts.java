package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.address.Mention;

/** Collects the user-written strings in Docker's JSON, by the setting in which each appears. */
final class Texts {
  private final Map<String, String> byPlace = new TreeMap<>();

  /** Adds every string in the tree under one place. */
  Texts add(String place, JsonNode tree) {
    if (tree.isTextual()) {
      put(place, tree.asText());
    }
    tree.forEach(child -> add(place, child));
    return this;
  }

  /** Adds each key of an object as its own place. */
  Texts addEach(String prefix, JsonNode object) {
    object.forEachEntry((key, value) -> add(prefix + key, value));
    return this;
  }

  /**
   * Adds each variable as its own place. An entry without "=" could be a secret, and is skipped.
   */
  Texts addEnvironment(JsonNode entries) {
    for (JsonNode entry : entries) {
      String[] parts = entry.asText().split("=", 2);
      if (parts.length == 2) {
        put("env/" + parts[0], parts[1]);
      }
    }
    return this;
  }

  void put(String place, String text) {
    byPlace.merge(place, text, (first, second) -> first + " " + second);
  }

  List<Mention> mentions(Set<String> knownIds) {
    return Mention.inEach(byPlace, knownIds);
  }
}

package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.address.Mention;

/** The texts in Docker's JSON that somebody wrote, by the place where each stands. */
final class Texts {
  private final Map<String, String> byPlace = new TreeMap<>();

  /** Every text in the tree, as one place. */
  Texts add(String place, JsonNode tree) {
    if (tree.isTextual()) {
      put(place, tree.asText());
    }
    tree.forEach(child -> add(place, child));
    return this;
  }

  /** A place for each key of an object. */
  Texts addEach(String prefix, JsonNode object) {
    object.forEachEntry((key, value) -> add(prefix + key, value));
    return this;
  }

  /** A place for each variable. An entry without a name could be a secret, and gives none. */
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

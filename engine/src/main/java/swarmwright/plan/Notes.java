package swarmwright.plan;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.json.Documents;
import swarmwright.swarm.MeshEvidence;

/**
 * What steps have found, for later steps and for the result. The leader of a run keeps the notes,
 * and gives each node only those that its step asks for.
 *
 * @param shortfalls what fell short without stopping the change; any makes the run fail at its end
 * @param nodes how each was verified, by ID
 * @param answered the ports that answered before the change, by host
 * @param ofRun the entries of each {@link Topic} that lasts the run, as JSON
 * @param ofChange the entries of the others
 */
public record Notes(
    Set<String> shortfalls,
    Map<String, MeshEvidence.Verified> nodes,
    Map<String, List<Integer>> answered,
    Map<String, Map<String, String>> ofRun,
    Map<String, Map<String, String>> ofChange) {

  /**
   * A capability's own sort of note. Unless it lasts the run, it is forgotten when a change ends or
   * is undone.
   */
  public record Topic<T>(String name, Class<T> type, boolean lastsTheRun) {}

  public static Notes none() {
    return new Notes(
        new LinkedHashSet<>(),
        new LinkedHashMap<>(),
        new TreeMap<>(),
        new TreeMap<>(),
        new TreeMap<>());
  }

  public <T> void put(Topic<T> topic, String key, T value) {
    entries(topic).put(key, Documents.write(value));
  }

  public <T> Optional<T> find(Topic<T> topic, String key) {
    return Optional.ofNullable(entries(topic).get(key))
        .map(json -> Documents.read(json, topic.type()));
  }

  public <T> Map<String, T> all(Topic<T> topic) {
    Map<String, T> all = new TreeMap<>();
    entries(topic).forEach((key, json) -> all.put(key, Documents.read(json, topic.type())));
    return all;
  }

  public void clear(Topic<?> topic) {
    entries(topic).clear();
  }

  /** New notes with only these entries. */
  public Notes only(Topic<?> topic, Collection<String> keys) {
    Notes own = none();
    Map<String, String> all = entries(topic);
    keys.stream()
        .filter(all::containsKey)
        .forEach(key -> own.entries(topic).put(key, all.get(key)));
    return own;
  }

  /** New notes that share the entries which last the run. */
  public Notes forAnotherChange() {
    return new Notes(
        new LinkedHashSet<>(), new LinkedHashMap<>(), new TreeMap<>(), ofRun, new TreeMap<>());
  }

  public void verified(MeshEvidence.Verified node) {
    nodes.put(node.id(), node);
  }

  public void addAll(Notes others) {
    shortfalls.addAll(others.shortfalls);
    nodes.putAll(others.nodes);
    answered.putAll(others.answered);
    others.ofRun.forEach((topic, more) -> entries(ofRun, topic).putAll(more));
    others.ofChange.forEach((topic, more) -> entries(ofChange, topic).putAll(more));
  }

  public Notes copy() {
    Notes copy = none();
    copy.addAll(this);
    return copy;
  }

  /** Leaves what a node has found by itself. */
  public void removeAll(Notes given) {
    answered.entrySet().removeAll(given.answered.entrySet());
    given.ofRun.forEach(
        (topic, known) -> entries(ofRun, topic).entrySet().removeAll(known.entrySet()));
  }

  private Map<String, String> entries(Topic<?> topic) {
    return entries(topic.lastsTheRun() ? ofRun : ofChange, topic.name());
  }

  private static Map<String, String> entries(Map<String, Map<String, String>> topics, String name) {
    return topics.computeIfAbsent(name, unused -> new TreeMap<>());
  }
}

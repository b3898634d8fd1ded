package swarmwright.audit;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.protocol.Words;

/**
 * A problem that the audit found, and its remedy.
 *
 * @param subject identifies this finding among those of its kind, and is stable between readings
 * @param nodes the hostnames of the nodes that it concerns
 * @param details further keys of its entry in a result
 */
record Finding(
    Fault fault,
    String subject,
    List<String> nodes,
    String message,
    String remedy,
    Map<String, Object> details) {
  Finding(Fault fault, String subject, List<String> nodes, String message, String remedy) {
    this(fault, subject, nodes, message, remedy, Map.of());
  }

  String id() {
    return fault.text() + ":" + subject;
  }

  Map<String, Object> describe() {
    Map<String, Object> entry = new TreeMap<>(details);
    entry.putAll(
        Map.of(
            "id", id(),
            "code", fault.text(),
            "severity", fault.severity().word(),
            "may_pass", fault.mayPass(),
            "nodes", nodes,
            "msg", Words.sentence(message),
            "remedy", Words.sentence(remedy)));
    return entry;
  }
}

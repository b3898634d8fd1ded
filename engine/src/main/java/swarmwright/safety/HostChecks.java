package swarmwright.safety;

import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.swarm.HostReport;

/** Whether a server could be read at all, and the addresses in its rules, flags and files. */
final class HostChecks {
  private HostChecks() {}

  static Stream<Dependency> unreadHosts(CheckInput subject) {
    return subject.onEachNode(
        node ->
            needsHost(subject, node)
                    && subject.servers().host(node.key).isEmpty()
                    && !subject.servers().isPostponed(node.key)
                ? Stream.of(
                    Dependency.risk(
                        Dependency.id("unseen", node.hostname),
                        "the firewall and the sockets cannot be read, so nothing is known of what"
                            + " depends on the addresses that move",
                        "Run this as root on that node, as the playbooks do with --become"))
                : Stream.empty());
  }

  static boolean needsHost(CheckInput subject, NodeRemovals node) {
    return node.restartsDaemon
        || !node.bridges().isEmpty()
        || subject.containersOf(node).stream().anyMatch(node::interrupts);
  }

  /** Routing rules, the daemon's flags, and the files that name other machines. */
  static Stream<Dependency> texts(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            host.texts().stream()
                .filter(
                    text ->
                        !text.place().equals(HostReport.DAEMON_FILE)
                            || subject
                                .surveyOf(node.key)
                                .filter(survey -> survey.settings().mentions().isEmpty())
                                .isPresent())
                .flatMap(
                    text ->
                        node.bridges().stream()
                            .flatMap(bridge -> bridge.concern(text.ranges(), text.ids()).stream())
                            .limit(1)
                            .map(
                                why ->
                                    Dependency.risk(
                                        Dependency.id("address", text.place()),
                                        title(text) + " " + why,
                                        "Change that first"))));
  }

  private static String title(Mention text) {
    return text.place()
        .replaceFirst("^" + HostReport.FLAG, "the daemon's flag --")
        .replaceFirst("^file", "the file ")
        .replace("ip-rule", "a rule of \"ip rule\"");
  }
}

package swarmwright.safety;

import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.swarm.HostReport;

/** Whether a server could be read at all, and the addresses in its rules, flags and files. */
final class HostChecks {
  private HostChecks() {}

  static Stream<Dependency> unreadHosts(CheckInput input) {
    return input.onEachNode(
        (node, found) -> {
          if (needsHost(input, node)
              && input.servers().host(node.key).isEmpty()
              && !input.servers().isPostponed(node.key)) {
            found.add(
                Dependency.risk(
                    Dependency.id("unseen", node.hostname),
                    "the firewall and the sockets cannot be read, so nothing is known of what"
                        + " depends on the addresses that move",
                    "Run this as root on that node, as the playbooks do with --become"));
          }
        });
  }

  static boolean needsHost(CheckInput input, NodeRemovals node) {
    return node.restartsDaemon
        || !node.bridges().isEmpty()
        || input.containersOf(node).stream().anyMatch(node::interrupts);
  }

  /** Routing rules, the daemon's flags, and the files that name other machines. */
  static Stream<Dependency> texts(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          // DaemonChecks covers daemon.json, unless the survey found no address in it.
          boolean readsFile =
              input
                  .surveyOf(node.key)
                  .filter(survey -> survey.settings().mentions().isEmpty())
                  .isPresent();
          for (Mention text : host.texts()) {
            if (readsFile || !text.place().equals(HostReport.DAEMON_FILE)) {
              String id = Dependency.id("address", text.place());
              node.concern(text.ranges(), text.ids())
                  .map(why -> Dependency.risk(id, title(text) + " " + why, "Change that first"))
                  .ifPresent(found::add);
            }
          }
        });
  }

  private static String title(Mention text) {
    return text.place()
        .replaceFirst("^" + HostReport.FLAG, "the daemon's flag --")
        .replaceFirst("^file", "the file ")
        .replace("ip-rule", "a rule of \"ip rule\"");
  }
}

package swarmwright.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import swarmwright.probe.Blockage;
import swarmwright.probe.Channel;
import swarmwright.probe.Hop;
import swarmwright.probe.Leg;
import swarmwright.probe.Paths;
import swarmwright.probe.ProbeScope;
import swarmwright.probe.Sent;
import swarmwright.probe.Target;
import swarmwright.swarm.Member;

/** The entries of a result's {@code paths} and {@code probed_services}. */
record PathTable(Paths paths) {
  /** Returns a row for each direction that was tested between two nodes. */
  List<Map<String, @Nullable Object>> rows() {
    Map<String, Map<String, Set<Channel>>> tested = new HashMap<>();
    for (Hop hop : paths.hops().keySet()) {
      tested
          .computeIfAbsent(hop.from(), unused -> new HashMap<>())
          .computeIfAbsent(hop.to(), unused -> new TreeSet<>())
          .add(hop.channel());
    }
    Set<Hop> causes = paths.causes();
    List<Member> members = new ArrayList<>(paths.scope().members());
    members.sort(Comparator.comparing(Member::hostname));
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Member from : members) {
      Map<String, Set<Channel>> byTarget = tested.getOrDefault(from.address(), Map.of());
      for (Member to : members) {
        if (byTarget.containsKey(to.address())) {
          rows.add(row(from, to, byTarget.get(to.address()), causes));
        }
      }
    }
    return rows;
  }

  private Map<String, @Nullable Object> row(
      Member from, Member to, Set<Channel> tested, Set<Hop> causes) {
    Set<Channel> blocked = new HashSet<>(tested);
    blocked.removeIf(channel -> !causes.contains(new Hop(from.address(), to.address(), channel)));
    Optional<Leg.Quality> quality =
        Optional.ofNullable(paths.sent().get(from.address())).stream()
            .flatMap(sent -> sent.legs().stream())
            .filter(leg -> leg.to().equals(to.address()))
            .findFirst()
            .flatMap(Leg::quality);
    boolean wasPinged = tested.contains(Channel.OVERLAY) || tested.contains(Channel.ESP);
    int loss = quality.map(Leg.Quality::lossPercent).orElse(100);
    boolean isNarrow =
        quality.filter(found -> found.losesPacketsOf(paths.scope().overlayMtu())).isPresent();
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    row.put("from", from.hostname());
    row.put("from_id", from.id());
    row.put("to", to.hostname());
    row.put("to_id", to.id());
    row.put("tested", ports(from, to, tested));
    row.put("blocked", ports(from, to, blocked));
    row.put("loss_percent", wasPinged ? loss : null);
    row.put("rtt_ms", quality.map(found -> found.rttMicros() / 1000.0).orElse(null));
    row.put("mtu", quality.map(Leg.Quality::mtu).orElse(null));
    row.put("mtu_is_at_least", quality.filter(Leg.Quality::isAtLeast).isPresent());
    row.put("mtu_too_small", isNarrow);
    row.put(
        "level",
        !blocked.isEmpty() || isNarrow ? "error" : wasPinged && loss > 0 ? "warning" : "good");
    return row;
  }

  private List<String> ports(Member from, Member to, Set<Channel> channels) {
    ProbeScope scope = paths.scope();
    return new Blockage(
            Blockage.Extent.SOME, Set.of(from.address()), Set.of(to.address()), false, channels)
        .ports(scope);
  }

  /** Returns a row for each name, address and port that some node tried. */
  List<Map<String, Object>> services() {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Target target : paths.scope().targets()) {
      Set<String> answers = new HashSet<>();
      Set<String> fails = new HashSet<>();
      for (Map.Entry<String, Sent> node : paths.sent().entrySet()) {
        if (node.getValue().tried().contains(target)) {
          (node.getValue().failed().contains(target) ? fails : answers).add(node.getKey());
        }
      }
      if (!answers.isEmpty() || !fails.isEmpty()) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("service", target.service());
        row.put("target", target.toString());
        row.put("answers_on", paths.scope().names(answers));
        row.put("fails_on", paths.scope().names(fails));
        rows.add(row);
      }
    }
    return rows;
  }
}

package swarmwright.renumber;

import static swarmwright.renumber.PlanSummary.brief;
import static swarmwright.renumber.PlanSummary.title;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.PoolIntent;
import swarmwright.gwbridge.Rebuild;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.protocol.Words;
import swarmwright.renumber.PlanSummary.Range;
import swarmwright.swarm.NodeState;

/** Every range of Docker's before and after a plan. Nodes whose rows are alike share one. */
final class RangeTable {
  private record Row(String network, String before, String after) {}

  /** By host and network. */
  private final Map<String, NetworkTransition> transitions = new HashMap<>();

  private final Map<String, DaemonEdit> edits = new HashMap<>();
  private final Map<Row, List<String>> rows = new LinkedHashMap<>();

  static List<Range> of(Plan plan, SwarmSnapshot snapshot) {
    RangeTable table = new RangeTable();
    plan.changes().forEach(table::note);
    Optional<NetworkSpec> created =
        table.transitions.values().stream()
            .flatMap(each -> each.to().stream())
            .filter(NetworkSpec::ingress)
            .findFirst();
    Stream.concat(
            snapshot.ingress().or(() -> created).stream(),
            snapshot.overlays().stream().flatMap(each -> each.spec().stream()))
        .forEach(spec -> table.rows.put(table.row("", spec), List.of()));
    PoolMove.of(plan, snapshot)
        .ifPresent(
            move ->
                table.rows.put(
                    new Row(PoolIntent.NAME, move.from().toString(), move.to().toString()),
                    List.of()));
    snapshot.hosts().keySet().forEach(host -> table.addNode(host, snapshot));
    List<Range> ranges = new ArrayList<>();
    table.rows.forEach(
        (row, nodes) ->
            ranges.add(
                new Range(
                    row.network, nodes, row.before, row.after, row.before.equals(row.after))));
    return ranges;
  }

  private void note(PlannedChange planned) {
    for (NetworkTransition each : planned.change().transitions()) {
      each.from()
          .or(each::to)
          .ifPresent(spec -> transitions.put(planned.host() + "/" + spec.name(), each));
    }
    if (planned.change() instanceof Rebuild rebuild) {
      rebuild.daemon().ifPresent(edit -> edits.put(planned.host(), edit));
    }
  }

  private void addNode(String host, SwarmSnapshot snapshot) {
    NodeState node = snapshot.host(host).node();
    Optional<DaemonEdit> edit = Optional.ofNullable(edits.get(host));
    List<Row> own = new ArrayList<>();
    node.gwbridge().ifPresent(bridge -> own.add(row(host, bridge.spec())));
    node.docker0().ifPresent(bridge -> own.add(docker0(bridge.spec(), edit)));
    snapshot
        .bridgesOf(host)
        .forEach(bridge -> bridge.spec().ifPresent(spec -> own.add(row(host, spec))));
    edit.filter(each -> !each.before().addressPools().equals(each.after().addressPools()))
        .ifPresent(
            each ->
                own.add(new Row("new local networks", pools(each.before()), pools(each.after()))));
    own.forEach(row -> rows.computeIfAbsent(row, unused -> new ArrayList<>()).add(node.hostname()));
  }

  private Row row(String host, NetworkSpec spec) {
    NetworkTransition move = transitions.get(host + "/" + spec.name());
    return move == null
        ? new Row(title(spec), brief(spec), brief(spec))
        : new Row(
            title(spec),
            move.from().map(PlanSummary::brief).orElse("none"),
            move.to().map(PlanSummary::brief).orElse("none"));
  }

  private static Row docker0(NetworkSpec old, Optional<DaemonEdit> edit) {
    NetworkSpec next =
        edit.flatMap(DaemonEdit::transition).flatMap(NetworkTransition::to).orElse(old);
    int mtu = edit.map(each -> each.after().mtu()).filter(set -> set != 0).orElse(old.mtu());
    return new Row(title(old), brief(old), brief(next.withMtu(mtu)));
  }

  private static String pools(DaemonSettings settings) {
    return settings.addressPools().isEmpty()
        ? "Docker's own pools"
        : Words.list(settings.addressPools());
  }
}

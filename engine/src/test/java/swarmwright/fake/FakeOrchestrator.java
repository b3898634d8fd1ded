package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Moves one service a step towards its spec: restarts, then scale, then the rolling update. */
record FakeOrchestrator(FakeCluster cluster, FakeService service, List<FakeTask> tasks) {
  private static final long RESTART_DELAY_NANOS = 5_000_000_000L;

  void reconcile() {
    List.copyOf(tasks).stream().filter(FakeTask::isWanted).forEach(this::restartIfLost);
    if (service.isGlobal()) {
      coverNodes();
    } else {
      scale();
    }
    if (!service.updateState.equals("paused")) {
      update();
    }
  }

  /** The tasks that fill each slot, by its number or, in a global service, by node. */
  private Map<Object, List<FakeTask>> slots() {
    Map<Object, List<FakeTask>> slots = new LinkedHashMap<>();
    for (FakeTask task : tasks) {
      if (task.isWanted() || task.keepsSlot) {
        slots
            .computeIfAbsent(task.slot > 0 ? task.slot : task.node, unused -> new ArrayList<>())
            .add(task);
      }
    }
    return slots;
  }

  private FakeTask add(int slot, FakeNode node) {
    FakeTask task = new FakeTask(cluster, service, slot, node);
    tasks.add(task);
    return task;
  }

  private FakeTask succeed(FakeTask old) {
    return add(old.slot, service.isGlobal() ? old.node : null);
  }

  private void restartIfLost(FakeTask task) {
    boolean evacuated = task.node != null && task.node.isEvacuated();
    if (!task.hasEnded() && !evacuated) {
      return;
    }
    task.retire("shutdown");
    if (task.hasEnded()
        && !task.isOutdated()
        && service.updateState.equals("updating")
        && !service.spec.at("/UpdateConfig/FailureAction").asText().equals("continue")) {
      setUpdateState("paused");
    }
    if (evacuated && service.isGlobal()) {
      return;
    }
    if (!service.restartsAfter(task.state)) {
      task.keepsSlot = true;
      return;
    }
    FakeTask next = succeed(task);
    next.predecessor = task;
    if (!evacuated) {
      next.dueAt =
          cluster.time.millis()
              + service.spec.at("/TaskTemplate/RestartPolicy/Delay").asLong(RESTART_DELAY_NANOS)
                  / 1_000_000;
    }
  }

  private void coverNodes() {
    Map<Object, List<FakeTask>> slots = slots();
    for (FakeNode node : cluster.nodes.all) {
      if (!service.template.allows(node)) {
        slots.getOrDefault(node, List.of()).forEach(task -> task.retire("shutdown"));
      } else if (node.takesTasks() && !slots.containsKey(node)) {
        add(0, node);
      }
    }
  }

  private void scale() {
    Map<Object, List<FakeTask>> slots = slots();
    int missing = service.replicas() - slots.size();
    for (int slot = 1; missing > 0; slot++) {
      if (!slots.containsKey(slot)) {
        add(slot, null);
        missing--;
      }
    }
    if (missing < 0) {
      slots.values().stream()
          .sorted(
              Comparator.comparing(
                      (List<FakeTask> slot) -> slot.stream().noneMatch(FakeTask::isRunning))
                  .thenComparing(slot -> slot.get(0).slot))
          .skip(service.replicas())
          .map(slot -> slot.get(0).slot)
          .forEach(
              number ->
                  tasks.stream()
                      .filter(task -> task.slot == number)
                      .forEach(task -> task.retire("remove")));
    }
  }

  private void update() {
    JsonNode policy = service.spec.path("UpdateConfig");
    List<List<FakeTask>> outdated = new ArrayList<>();
    int inFlight = 0;
    for (List<FakeTask> slot : slots().values()) {
      Optional<FakeTask> current =
          slot.stream()
              .filter(task -> !task.isOutdated())
              .max(Comparator.comparing(FakeTask::isRunning));
      if (current.isEmpty()) {
        outdated.add(slot);
      } else if (current.get().isRunning()
          || current.get().template.version() < service.updatingSince) {
        slot.stream()
            .filter(task -> task != current.get())
            .forEach(task -> task.retire("shutdown"));
      } else if (current.get().isWanted()
          && (current.get().predecessor != null || slot.size() > 1)) {
        inFlight++;
      }
    }
    if (outdated.isEmpty()) {
      if (inFlight == 0 && service.updateState.equals("updating")) {
        setUpdateState("completed");
      }
      return;
    }
    setUpdateState("updating");
    long now = cluster.time.millis();
    if (inFlight == 0 && now >= service.nextBatchAt) {
      service.nextBatchAt = now + policy.path("Delay").asLong() / 1_000_000;
      outdated.stream()
          .limit(policy.path("Parallelism").asInt(policy.isObject() ? Integer.MAX_VALUE : 1))
          .forEach(slot -> replace(slot, policy.path("Order").asText().equals("start-first")));
    }
  }

  private void replace(List<FakeTask> slot, boolean startFirst) {
    FakeTask next = succeed(slot.get(0));
    if (!startFirst || slot.stream().noneMatch(FakeTask::isWanted)) {
      next.predecessor = slot.get(0);
      slot.forEach(task -> task.retire("shutdown"));
    }
  }

  private void setUpdateState(String state) {
    if (!service.updateState.equals(state)) {
      service.updateState = state;
      service.version++;
    }
  }
}

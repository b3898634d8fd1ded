package swarmwright;

import java.util.List;
import swarmwright.detour.DetourStep;
import swarmwright.gwbridge.BridgeStep;
import swarmwright.gwbridge.Rebuild;
import swarmwright.gwbridge.RebuildType;
import swarmwright.ingress.IngressStep;
import swarmwright.json.Kinds;
import swarmwright.network.NetworkChangeType;
import swarmwright.network.NetworkStep;
import swarmwright.nodes.Membership;
import swarmwright.nodes.MembershipType;
import swarmwright.nodes.NodeStep;
import swarmwright.nodes.Prune;
import swarmwright.plan.AwaitPlaybook;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.probe.ProbeStep;
import swarmwright.renumber.PlaceholderStep;
import swarmwright.renumber.PoolStep;
import swarmwright.safety.SafetyStep;
import swarmwright.services.LiftHolds;
import swarmwright.services.NetworkChange;
import swarmwright.services.Rebalance;
import swarmwright.services.SpreadTasks;

/** Every kind of change and of step. The core knows them only through this list. */
public final class Capabilities implements Kinds, ChangeType.Registry {
  @Override
  public List<ChangeType> changeTypes() {
    return List.of(new NetworkChangeType(), new RebuildType(), new MembershipType());
  }

  @Override
  public List<Class<?>> all() {
    return List.of(
        NetworkChange.class,
        Rebuild.class,
        Membership.class,
        Prune.class,
        Change.Housekeeping.class,
        Change.Checkup.class,
        Change.Pause.class,
        Change.Batch.class,
        Rebalance.class,
        AwaitPlaybook.class,
        SpreadTasks.class,
        NetworkStep.class,
        IngressStep.class,
        DetourStep.class,
        BridgeStep.class,
        NodeStep.class,
        ProbeStep.class,
        SafetyStep.class,
        LiftHolds.class,
        PlaceholderStep.class,
        PoolStep.class);
  }
}

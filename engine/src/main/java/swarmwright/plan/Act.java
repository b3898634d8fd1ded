package swarmwright.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.HostPort;
import swarmwright.cluster.Role;
import swarmwright.docker.Endpoint;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.path.Reliance;
import swarmwright.path.Roster;

/**
 * The kinds of step. Each is safe to repeat: it reads the state, writes what is missing, and
 * returns once its result is checked. What must survive a kill, such as a service's ports, is in
 * the step's {@link Change}.
 */
public sealed interface Act {
  /** It only reads. */
  interface Check {}

  /**
   * If it fails, the work is kept for the next run: an undo would interrupt more, or meet the same
   * fault.
   */
  interface NotUndone {}

  /** Once it has begun, the node serves again only after a restart or a join. */
  interface TakesApart {}

  /** It builds a detour, which an undo only takes down. */
  interface BuildsDetour {}

  default boolean changes() {
    return !(this instanceof Check);
  }

  record StopSlowServices() implements Act {}

  record DetachServices() implements Act {}

  record AwaitDetached() implements Act {}

  record AwaitReleased() implements Act, Check {}

  record DisconnectContainers(NetworkRef network, List<SavedContainer> containers) implements Act {}

  /**
   * A worker cannot list the swarm's networks, so only an attempt shows whether there is one of
   * this name.
   */
  record TryOverlay(String name, String containerId) implements Act {}

  record RemoveNetwork(NetworkRef network, String networkId) implements Act {}

  record CreateNetwork(NetworkRef network, NetworkSpec spec) implements Act {}

  record JoinMesh() implements Act {}

  record AttachServices() implements Act {}

  record AwaitFirstTasks() implements Act {}

  record AwaitMeshPorts() implements Act {}

  record AwaitTasks() implements Act {}

  record ConnectContainers(NetworkRef network, List<SavedContainer> containers) implements Act {}

  record AwaitMesh() implements Act, Check {}

  record SettleServices() implements Act, NotUndone {}

  record VerifyNetwork() implements Act, NotUndone {}

  record CheckSteering() implements Act, BuildsDetour {}

  record CreateTransits() implements Act, BuildsDetour {}

  record JoinTransits() implements Act, BuildsDetour {}

  record StartRelay() implements Act, BuildsDetour {}

  record SteerPorts() implements Act, BuildsDetour {}

  record ReturnPorts() implements Act, NotUndone {}

  record RemoveRelay() implements Act, NotUndone {}

  record LeaveTransits(List<String> serviceIds) implements Act, NotUndone {}

  record RemoveTransits() implements Act, NotUndone {}

  record RemoveTools() implements Act, NotUndone {}

  record DrainNode() implements Act {}

  record PromoteNode(String nodeId) implements Act {}

  record DemoteNode(String nodeId) implements Act {}

  record AdoptNode() implements Act, NotUndone {}

  record RetirePredecessors() implements Act, NotUndone {}

  record ReopenNode(boolean awaitsNode) implements Act, NotUndone {}

  record ConfirmDead(String nodeId, long minAgeSeconds) implements Act, Check {}

  record RemoveNode(String nodeId, boolean force) implements Act, NotUndone {}

  record RemoveEndpoint(String dockerHost, String networkId, Endpoint endpoint) implements Act {}

  record StartDaemon() implements Act, NotUndone {}

  record StopContainers(Set<String> ids) implements Act {}

  record RebuildBridge() implements Act, TakesApart {}

  record EditDaemonConfig() implements Act, TakesApart {}

  record RestartDaemon() implements Act, TakesApart, NotUndone {}

  record VerifyBridge() implements Act, Check {}

  record StartContainers(Set<String> ids) implements Act, NotUndone {}

  record InitSwarm(Swarm.Addresses addresses, Swarm.Settings settings, String availability)
      implements Act {}

  record JoinSwarm(
      List<HostPort> remotes, Swarm.Addresses addresses, String availability, Role role)
      implements Act {}

  /** Without {@code erases}, it waits until the daemon knows that it is no manager. */
  record LeaveSwarm(boolean erases) implements Act, TakesApart {}

  record UnlockSwarm() implements Act {}

  record VerifyMember(Optional<Role> role) implements Act, Check {}

  record MeshMember() implements Act {}

  record VerifyMesh() implements Act, Check {}

  record HoldRange(String subnet) implements Act {}

  record ReleaseRange(String subnet) implements Act {}

  /** Takes off each of these services a hold that an earlier run had to leave. */
  record LiftHolds(List<String> serviceIds) implements Act {}

  /** {@code touched} are the hostnames of the nodes whose bridges or containers change. */
  record NoteServers(Set<String> touched) implements Act, Check {}

  record CompareServers(Set<String> touched, Expected expected) implements Act, Check {}

  record NotePorts(List<Integer> ports) implements Act, Check {}

  record ProvePorts() implements Act, Check {}

  record SendProbes(Roster roster) implements Act, Check {}

  record CollectProbes(Roster roster) implements Act, Check {}

  record RequirePaths(Roster roster, Reliance reliance) implements Act, Check {}

  record ProvePaths(Roster roster, Reliance reliance) implements Act, Check {}
}

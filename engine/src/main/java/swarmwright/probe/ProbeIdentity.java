package swarmwright.probe;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.docker.StoredJoin;
import swarmwright.observe.Observer;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/** The first round of a probe, in which a node reports its addresses and sends nothing. */
public final class ProbeIdentity {
  private ProbeIdentity() {}

  public static Probe of(Docker docker) {
    Info info = docker.info();
    return new Probe(
        member(docker, info),
        info.managers().keySet(),
        info.isWorkingManager() ? scope(docker) : Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  public static Member member(Docker docker, Info info) {
    return Member.of(
        info,
        docker.connection().isLocal()
            ? StoredJoin.read(Path.of(info.rootDir()))
            : Optional.empty());
  }

  private static Optional<ProbeScope> scope(Docker manager) {
    try {
      ClusterState cluster =
          Observer.cluster(manager, Observer.Depth.EVERYTHING, manager.nodes().list());
      List<Target> targets = Target.sample(Target.allOf(cluster));
      return Optional.of(
          ProbeScope.of(cluster, manager.swarm().settings().dataPathPort(), targets));
    } catch (DockerException e) {
      if (!e.isTransient()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

package swarmwright.fake;

import java.util.List;
import swarmwright.observe.HostReader;
import swarmwright.observe.Observer;

/** What survey.sh would print on a fake node: whatever a test has put in its sections. */
record FakeHosts(FakeSwarm swarm) implements HostReader {
  private FakeDaemon daemonOf(Observer observer) {
    return swarm.node(Integer.parseInt(observer.daemons().own().replaceAll("tcp://n|:2375", "")));
  }

  @Override
  public boolean isDirect(Observer observer) {
    return !daemonOf(observer).host.needsContainer;
  }

  @Override
  public List<String> read(Observer observer) {
    return daemonOf(observer).host.report();
  }
}

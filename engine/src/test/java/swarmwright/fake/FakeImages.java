package swarmwright.fake;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.TreeSet;

/** The images that were loaded into one daemon. Each has its name for an ID. */
final class FakeImages {
  final Set<String> names = new TreeSet<>();
  private final FakeDaemon daemon;

  FakeImages(FakeDaemon daemon) {
    this.daemon = daemon;
  }

  ObjectNode inspect(String name) {
    if (!names.contains(name)) {
      throw Rejection.notFound("image", name);
    }
    return Trees.object().put("Id", name);
  }

  void remove(String name) {
    inspect(name);
    if (daemon.containers.all.stream().anyMatch(container -> container.image.equals(name))) {
      throw new Rejection(409, "a container is using image " + name);
    }
    names.remove(name);
  }
}

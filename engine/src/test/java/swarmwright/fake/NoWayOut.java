package swarmwright.fake;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;

/**
 * Fails each connection to a fake node's address, which would otherwise leave by the machine's
 * default route.
 */
final class NoWayOut extends ProxySelector {
  @Override
  public List<Proxy> select(URI uri) {
    if (String.valueOf(uri.getHost()).startsWith("198.18.0.")) {
      // A socket turns this into an IOException.
      throw new IllegalArgumentException("the fake carries no traffic");
    }
    return List.of(Proxy.NO_PROXY);
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException cause) {}
}

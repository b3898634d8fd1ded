package swarmwright.platform;

import java.util.List;

/** A network interface, with its addresses. */
public record Link(String name, int mtu, List<String> addresses) {}

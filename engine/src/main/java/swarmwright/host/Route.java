package swarmwright.host;

/** A destination that the kernel sends out of a device. */
public record Route(String destination, String device) {}

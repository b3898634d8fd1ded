package swarmwright.address;

/** A range that something already uses, such as "route 10.8.0.0/16 (tun0) on worker-2". */
public record Claim(Subnet subnet, String owner) {}

package swarmwright.platform;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.address.Subnet;

/** Reads the kernel's tables in /proc/net, whichever machine they were copied from. */
public final class ProcNet {
  private static final long REJECTS = 0x200;
  private static final long NOT_UNICAST = 0x80000000L | 0x100000 | REJECTS;

  private ProcNet() {}

  /** From the rows of {@code route}, which has the main table. */
  public static List<Route> routes(List<String> rows) {
    // Routes that reject or discard have no device.
    return fields(rows)
        .filter(row -> row.length > 7 && !Set.of("Iface", "*").contains(row[0]))
        .map(row -> new Route(address(row[1]) + "/" + prefixOf(row[7]), row[0]))
        .toList();
  }

  /** From the rows of {@code ipv6_route}, which has every table. Link-local ones are left out. */
  public static List<Route> ipv6Routes(List<String> rows) {
    return fields(rows)
        .filter(row -> row.length > 9 && (Long.parseLong(row[8], 16) & NOT_UNICAST) == 0)
        .filter(row -> !row[0].matches("fe80.*|ff.*"))
        .map(
            row ->
                new Route(
                    text(HexFormat.of().parseHex(row[0])) + "/" + Integer.parseInt(row[1], 16),
                    row[9]))
        .toList();
  }

  /** An address as {@code route}, {@code tcp} and {@code tcp6} have it: in words of 32 bits. */
  public static String address(String hex) {
    ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < hex.length(); at += 8) {
      bytes.putInt(Integer.parseUnsignedInt(hex.substring(at, at + 8), 16));
    }
    return text(bytes.array());
  }

  static String text(byte[] address) {
    try {
      return Subnet.address(InetAddress.getByAddress(address).getHostAddress()).orElseThrow();
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static Stream<String[]> fields(List<String> rows) {
    return rows.stream().map(row -> row.strip().split("\\s+", -1));
  }

  private static int prefixOf(String hexMask) {
    return Integer.bitCount(Integer.parseUnsignedInt(hexMask, 16));
  }
}

package swarmwright.fake;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a fake node holds besides Docker. */
public final class FakeHost {
  private final Map<String, List<String>> sections = new TreeMap<>();
  boolean needsContainer;

  /** Replaces a section of what survey.sh prints. */
  public void set(String section, String... lines) {
    sections.put(section, List.of(lines));
  }

  /** As if the engine ran on another machine, or without root. */
  public void hide() {
    needsContainer = true;
  }

  /** An IPv4 address as /proc/net has it on this machine. */
  public static String hex(String address) {
    ByteBuffer bytes = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder());
    Stream.of(address.split("\\.", -1)).forEach(octet -> bytes.put((byte) Integer.parseInt(octet)));
    return "%08X".formatted(bytes.getInt(0));
  }

  List<String> report() {
    List<String> lines = new ArrayList<>();
    sections.forEach(
        (name, own) -> {
          lines.add("@" + name);
          lines.addAll(own);
        });
    lines.add("@end");
    return lines;
  }
}

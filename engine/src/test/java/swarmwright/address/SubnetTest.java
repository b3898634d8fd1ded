package swarmwright.address;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubnetTest {
  private static Subnet inTen(int offset, int prefix) {
    return Subnet.around(
            "10."
                + (offset >> 16)
                + "."
                + (offset >> 8 & 255)
                + "."
                + (offset & 255)
                + "/"
                + prefix)
        .orElseThrow();
  }

  private static List<Subnet> several(long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> inTen(random.nextInt(1 << 18), 14 + random.nextInt(19)))
        .limit(8)
        .toList();
  }

  @Property(seed = "1", tries = 300)
  void overlapAgreesWithTheArithmeticOfRanges(@ForAll long seed) {
    for (Subnet a : several(seed)) {
      for (Subnet b : several(seed)) {
        assertThat(a.overlaps(b))
            .isEqualTo(
                a.start().compareTo(b.start().add(b.size())) < 0
                    && b.start().compareTo(a.start().add(a.size())) < 0);
      }
      assertThat(Subnet.parse(" " + a + " ")).isEqualTo(a);
    }
  }

  @Property(seed = "2", tries = 300)
  void theNextFreeSubnetIsFreeAndOfTheSameSize(@ForAll long seed) {
    List<Subnet> taken = several(seed);
    Subnet free = taken.get(0).nextFree(taken).orElseThrow();
    assertThat(free.size()).isEqualTo(taken.get(0).size());
    assertThat(taken).noneMatch(free::overlaps);
  }

  @Property(seed = "3", tries = 300)
  void theAdvisedPrefixIsTheSmallestThatFits(
      @ForAll @IntRange(min = 1, max = 500) int nodes,
      @ForAll @IntRange(max = 5000) int services,
      @ForAll @IntRange(max = 50_000) int tasks) {
    Demand demand = Demand.ofOverlay(nodes, services, tasks);
    int prefix = Subnet.prefixFor(demand.total());
    assertThat(inTen(0, prefix).size().intValue()).isGreaterThanOrEqualTo(demand.total());
    assertThat(inTen(0, prefix + 1).size().intValue()).isLessThan(demand.total());
  }

  @Test
  void aFullPrivateRangeHasNoFreeSubnet() {
    assertThat(Subnet.parse("192.168.1.0/24").nextFree(List.of(Subnet.parse("192.168.0.0/16"))))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.1/16",
        "010.0.0.0/8",
        "10.0.0.0/33",
        "10.0.*.0/24",
        "10.0.0.0/255.0.0.0",
        "/24",
        "host/24"
      })
  void whatDockerWouldRejectIsRejected(String text) {
    assertThatThrownBy(() -> Subnet.parse(text)).hasMessage("\"" + text + "\" is not a valid CIDR");
  }
}

package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SystemLabelsTest {
  private final SystemLabels labels = new SystemLabels(List.of("*.system", "tier=infra"));

  @Test
  void aLabelOnTheImageAloneCounts() {
    assertThat(labels.mark(Map.of(), Map.of("io.rancher.container.system", "true")))
        .isEqualTo("io.rancher.container.system=true on its image");
  }

  @Test
  void aContainerCanOverrideItsImage() {
    assertThat(labels.mark(Map.of("a.system", "False"), Map.of("a.system", "true"))).isEmpty();
  }

  @Test
  void aValueMustMatchAndADotIsOnlyADot() {
    assertThat(labels.mark(Map.of("tier", "web", "filesystem", "ext4"), Map.of())).isEmpty();
    assertThat(labels.mark(Map.of("tier", "infra"), Map.of()))
        .isEqualTo("tier=infra on the container");
  }
}

package swarmwright;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.protocol.Code;

class ArchitectureTest {
  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("swarmwright");

  /** A package may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "protocol",
          "address",
          "host",
          "docker",
          "plan",
          "node",
          "replace",
          "gwbridge",
          "ingress",
          "member",
          "audit",
          "network");

  @Test
  void dependenciesPointFromOperationsToWhatTheyShare() {
    slices().matching("swarmwright.(*)..").should().beFreeOfCycles().check(ENGINE);
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage("swarmwright." + LAYERS.get(i - 1))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(
              LAYERS.subList(i, LAYERS.size()).stream()
                  .map(name -> "swarmwright." + name)
                  .toArray(String[]::new))
          .check(ENGINE);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "com.google.gson.., swarmwright.protocol",
    "com.fasterxml.., swarmwright.docker",
    "org.apache.commons.exec.., swarmwright.host",
    "inet.ipaddr.., swarmwright.address"
  })
  void eachLibraryStaysInItsPackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(ENGINE);
  }

  @Test
  void everyCodeIsInTheManual() throws IOException {
    StringBuilder manual = new StringBuilder();
    try (Stream<Path> pages = Files.list(Path.of("../docs"))) {
      for (Path page : pages.filter(path -> path.toString().endsWith(".md")).toList()) {
        manual.append(Files.readString(page));
      }
    }
    assertThat(
            ENGINE.stream()
                .filter(type -> type.isEnum() && type.isAssignableTo(Code.class))
                .flatMap(type -> type.getEnumConstants().stream())
                .map(constant -> "`" + constant.name().toLowerCase(Locale.ROOT) + "`"))
        .isNotEmpty()
        .filteredOn(code -> manual.indexOf(code) < 0)
        .isEmpty();
  }
}

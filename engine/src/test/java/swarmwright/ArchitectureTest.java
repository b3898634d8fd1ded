package swarmwright;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.action.Actions;
import swarmwright.action.Site;
import swarmwright.docker.Configs;
import swarmwright.docker.DaemonFile;
import swarmwright.docker.Docker;
import swarmwright.docker.StoredJoin;
import swarmwright.host.Command;
import swarmwright.host.DaemonProcess;
import swarmwright.host.HostNetwork;
import swarmwright.host.ProcessMark;
import swarmwright.plan.Act;
import swarmwright.protocol.Code;
import swarmwright.protocol.Request;
import swarmwright.protocol.Result;
import swarmwright.wait.Time;
import swarmwright.wait.Waiter;

class ArchitectureTest {
  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("swarmwright");

  /** A package may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "json",
          "protocol",
          "address",
          "host",
          "docker",
          "cluster",
          "path",
          "plan",
          "safety",
          "planner",
          "renumber",
          "wait",
          "observe",
          "wire",
          "action",
          "run",
          "audit",
          "module");

  private static final String[] PURE = {
    "swarmwright.address",
    "swarmwright.cluster",
    "swarmwright.path",
    "swarmwright.plan",
    "swarmwright.safety",
    "swarmwright.planner",
    "swarmwright.renumber"
  };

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
    "com.google.gson.., swarmwright.json",
    "org.bouncycastle.., swarmwright.docker",
    "org.apache.commons.text.., swarmwright.protocol",
    "org.apache.commons.exec.., swarmwright.host",
    "com.sun.jna.., swarmwright.host",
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
  void plannersAndWhatTheyReadAndWriteDoNoIo() {
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "java.io..",
                    "java.nio..",
                    "java.net..",
                    "com.github.dockerjava..",
                    "swarmwright.wait")
                .or(
                    belongToAnyOf(
                        System.class,
                        Thread.class,
                        Random.class,
                        Command.class,
                        HostNetwork.class,
                        ProcessMark.class,
                        StoredJoin.class,
                        DaemonFile.class,
                        DaemonProcess.class,
                        Docker.class,
                        Result.class)))
        .orShould()
        .callMethod(Instant.class, "now")
        .check(ENGINE);
    // Each of the daemon's clients holds an Api. Their nested records and static methods are only
    // data.
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .accessTargetWhere(
            describe(
                "it is in a client of the daemon",
                access ->
                    access.getTargetOwner().getFields().stream()
                        .anyMatch(field -> field.getRawType().getSimpleName().equals("Api"))))
        .check(ENGINE);
  }

  @Test
  void onlyTheRunnerKnowsCheckMode() {
    noClasses()
        .that()
        .resideOutsideOfPackages("swarmwright.run", "swarmwright.protocol")
        .should()
        .callMethod(Request.class, "checkMode")
        .check(ENGINE);
    noMethods()
        .that()
        .areDeclaredInClassesThat()
        .resideInAPackage("swarmwright.run")
        .and()
        .arePublic()
        .should()
        .haveNameMatching("(?i).*checkMode.*")
        .check(ENGINE);
  }

  @Test
  void onlyTheRunnerKnowsTheJournalAndTheLock() {
    noClasses()
        .that()
        .resideOutsideOfPackages("swarmwright.run", "swarmwright.docker")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Configs.class, FileChannel.class)
        .check(ENGINE);
    classes()
        .that()
        .haveNameMatching(".*\\.(Journal|JournalFile|FormatOne|Lock|Progress)")
        .should()
        .resideInAPackage("swarmwright.run")
        .andShould()
        .bePackagePrivate()
        .check(ENGINE);
  }

  @Test
  void onlyTheRunnerSetsDeadlinesAndTakesSteps() {
    noClasses()
        .that()
        .resideOutsideOfPackages("swarmwright.run", "swarmwright.wait")
        .should()
        .callConstructor(Waiter.class, Time.class, Duration.class, Consumer.class)
        .check(ENGINE);
    noClasses()
        .that()
        .resideOutsideOfPackages("swarmwright.run", "swarmwright.action")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Actions.class)
        .check(ENGINE);
  }

  @Test
  void onlyStepsAndTheLockWriteToADaemon() {
    noClasses()
        .that()
        .resideOutsideOfPackages("swarmwright.action", "swarmwright.run", "swarmwright.docker")
        .should()
        .accessTargetWhere(
            describe(
                "it writes to a daemon",
                access ->
                    access
                        .getTarget()
                        .resolveMember()
                        .filter(member -> member instanceof JavaMethod method && writes(method, 2))
                        .isPresent()))
        .check(ENGINE);
  }

  private static boolean writes(JavaMethod method, int depth) {
    return method.getOwner().getPackageName().equals("swarmwright.docker")
        && depth > 0
        && method.getMethodCallsFromSelf().stream()
            .anyMatch(
                call ->
                    call.getTarget()
                            .getFullName()
                            .matches(
                                "swarmwright\\.docker\\.Api\\.(post|upload|delete|trigger)\\(.*")
                        || call.getTarget()
                            .resolveMember()
                            .filter(next -> writes(next, depth - 1))
                            .isPresent());
  }

  @Test
  void everyKindOfStepHasAnAction() {
    assertThat(
            ENGINE
                .get(Actions.class)
                .getMethod("perform", Act.class, Site.class)
                .getInstanceofChecks()
                .stream()
                .map(check -> check.getRawType().getName()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Act.class.getPermittedSubclasses()).map(Class::getName).toList());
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

package swarmwright;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaPackage;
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
import swarmwright.docker.Configs;
import swarmwright.docker.DaemonFile;
import swarmwright.docker.Docker;
import swarmwright.docker.StoredJoin;
import swarmwright.observe.Waiter;
import swarmwright.plan.Change;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.platform.Command;
import swarmwright.platform.DaemonProcess;
import swarmwright.platform.HostNetwork;
import swarmwright.platform.ProcessMark;
import swarmwright.platform.Time;
import swarmwright.protocol.Code;
import swarmwright.protocol.Request;
import swarmwright.protocol.Result;
import swarmwright.safety.HostScript;
import swarmwright.safety.Script;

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
          "platform",
          "docker",
          "swarm",
          "observe",
          "plan",
          "run",
          "services",
          "safety",
          "probe",
          "ingress",
          "detour",
          "network",
          "nodes",
          "gwbridge",
          "pipeline",
          "renumber",
          "audit",
          "modules");

  private static final DescribedPredicate<JavaClass> PURE =
      resideInAnyPackage("swarmwright.address", "swarmwright.swarm")
          .or(
              describe(
                  "plan or judge",
                  type ->
                      type.getName()
                          .matches(".*(Planner|Procedure|Guards|Checks|Layout)(\\$.*)?")));

  /** Such a class is given what only the runner has, so it is part of a step. */
  private static final DescribedPredicate<JavaClass> TAKES_STEPS =
      describe(
          "take steps",
          type ->
              type.getDirectDependenciesFromSelf().stream()
                  .anyMatch(
                      dependency -> dependency.getTargetClass().isEquivalentTo(StepContext.class)));

  @Test
  void everyPackageHasItsPlaceInTheOrder() {
    assertThat(
            ENGINE.getPackage("swarmwright").getSubpackages().stream()
                .map(JavaPackage::getRelativeName))
        .containsExactlyInAnyOrderElementsOf(LAYERS);
  }

  @Test
  void theCoreKnowsNoCapability() {
    noClasses()
        .that()
        .resideInAnyPackage("swarmwright.plan", "swarmwright.run")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Stream.concat(
                    Stream.of("swarmwright"),
                    LAYERS.stream()
                        .skip(LAYERS.indexOf("run") + 1L)
                        .map(name -> "swarmwright." + name))
                .toArray(String[]::new))
        .check(ENGINE);
  }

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
    "org.apache.commons.exec.., swarmwright.platform",
    "com.sun.jna.., swarmwright.platform",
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
        .that(PURE)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "java.io..",
                    "java.nio..",
                    "java.net..",
                    "com.github.dockerjava..",
                    "swarmwright.observe")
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
                        StepContext.class,
                        Time.class,
                        Result.class)))
        .orShould()
        .callMethod(Instant.class, "now")
        .check(ENGINE);
    // Each of the daemon's clients holds an Api. Their nested records and static methods are only
    // data.
    noClasses()
        .that(PURE)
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
        .haveNameMatching(".*\\.(Journal|JournalFile|Lock|RunState)")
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
        .resideOutsideOfPackages("swarmwright.run", "swarmwright.observe")
        .should()
        .callConstructor(Waiter.class, Time.class, Duration.class, Consumer.class)
        .check(ENGINE);
    noClasses()
        .that()
        .resideOutsideOfPackage("swarmwright.run")
        .should()
        .callMethod(StepKind.class, "perform", StepContext.class)
        .check(ENGINE);
  }

  @Test
  void onlyStepsAndTheLockWriteToADaemon() {
    // The survey's container changes nothing, and is removed at once.
    noClasses()
        .that(DescribedPredicate.not(TAKES_STEPS.or(belongToAnyOf(HostScript.class, Script.class))))
        .and()
        .resideOutsideOfPackages("swarmwright.run", "swarmwright.docker")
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
  void everyKindOfChangeAndStepIsRegisteredUnderANameOfItsOwn() {
    List<Class<?>> registered =
        new Capabilities()
            .all().stream()
                .<Class<?>>flatMap(
                    each ->
                        each.isSealed()
                            ? Stream.of(each.getPermittedSubclasses())
                            : Stream.of(each))
                .toList();
    assertThat(registered.stream().map(Class::getSimpleName)).doesNotHaveDuplicates();
    assertThat(
            ENGINE.stream()
                .filter(
                    type ->
                        !type.isInterface()
                            && (type.isAssignableTo(StepKind.class)
                                || type.isAssignableTo(Change.class)))
                .map(JavaClass::getName))
        .containsExactlyInAnyOrderElementsOf(registered.stream().map(Class::getName).toList());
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

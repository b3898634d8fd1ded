# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The controller's side of delivery: the engine's jar and a Java runtime for it, each built at most once."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from ..module_utils.cache import EngineUnavailableError, file_digest, locked, open_cache, prune, scratch, tree_digest
from ..module_utils.delivery import JAR_NAME
from ..module_utils.java import INSTALL_JAVA, find_java

COLLECTION = Path(__file__).resolve().parents[2]
BUILD_SECONDS = 900
# Loaded as a service, which jdeps cannot see. TLS needs it for EC keys until Java 22.
SERVICE_MODULES = {"jdk.crypto.ec"}
# Libraries name these for windows, beans and annotations, which the engine never uses. They are a third of the size.
UNUSED_MODULES = {"java.desktop", "java.compiler"}
SHORT_RUN = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]


def _display(message: str) -> None:
    # Not at the top, because dev/jar runs on a Python that may have no Ansible.
    from ansible.utils.display import Display

    Display().display(message, stderr=True)


def engine_jar(announce: Callable[[str], None] = _display) -> Path:
    """The jar that the user names, else the tarball's, else the one built from exactly the sources that are here.

    This is the only rule: scripts, tests and benchmarks ask it through dev/jar.
    """
    if os.environ.get("SWARMWRIGHT_ENGINE_JAR"):
        return Path(os.environ["SWARMWRIGHT_ENGINE_JAR"]).absolute()
    released = COLLECTION / "files" / JAR_NAME
    if released.is_file():
        return released
    project = _project()
    sources = [project / "pom.xml", project / "engine/pom.xml", *project.glob(".mvn/*")]
    sources += [path for path in (project / "engine/src/main").rglob("*") if path.is_file()]
    cache = open_cache()
    jar = _built_jar(project, sources, cache)
    if not _is_intact(jar):
        with locked(cache / "build.lock", BUILD_SECONDS + 60):
            if not _is_intact(jar):
                jar = _build_jar(project, sources, cache, announce)
    os.utime(jar.parent)
    return jar


def built_runtime(engine: str) -> Path | None:
    """The runtime for the jar with this digest, if one has been built. Its stem is its tree digest."""
    return next(_runtime_directory(engine).glob("*.zip"), None)


def runtime(jar: Path, engine: str) -> Path:
    """A zipped Java runtime with just the modules that the jar needs."""
    cache = open_cache()
    with locked(cache / "build.lock", BUILD_SECONDS + 60):
        archive = built_runtime(engine)
        if not archive or not _is_intact(archive):
            archive = _build_runtime(jar, _runtime_directory(engine), cache)
        os.utime(archive.parent)
        return archive


def _project() -> Path:
    # The collection is either the repository's root, or ansible_collections/swarmwright/docker below it.
    for root in [COLLECTION, *COLLECTION.parents[2:3]]:
        if (root / "engine/pom.xml").is_file():
            return root
    raise EngineUnavailableError(
        f"{COLLECTION} holds neither the engine nor its sources. "
        "Install the collection from its tarball, or from the root of its repository (no #/path in the address)."
    )


def _is_intact(built: Path) -> bool:
    record = built.with_name("sha256")
    return built.is_file() and record.is_file() and record.read_bytes() == file_digest(built).encode()


def _publish(built: Path, target: Path, cache: Path) -> None:
    shutil.rmtree(target.parent, ignore_errors=True)
    target.parent.mkdir()
    target.with_name("sha256").write_bytes(file_digest(built).encode())
    built.rename(target)
    prune(cache)


def _built_jar(project: Path, sources: list[Path], cache: Path) -> Path:
    return cache / f"built-engine-{tree_digest(project, sources)}" / JAR_NAME


def _build_jar(project: Path, sources: list[Path], cache: Path, announce: Callable[[str], None]) -> Path:
    maven, javac = shutil.which("mvn"), find_java("javac")
    if not maven or not javac:
        lacking = [name for name, found in [("Maven", maven), ("a JDK of version 17 or later", javac)] if not found]
        raise EngineUnavailableError(
            f"The engine has to be built once, and the controller lacks {' and '.join(lacking)}. Install maven and "
            "openjdk-17-jdk-headless (or a later JDK) there, or use the collection's tarball, which has it built."
        )
    announce("Building the Swarmwright engine with Maven. This happens once.")
    # In a copy, because an installed collection may be read-only.
    with scratch(cache) as work:
        for source in sources:
            copy = work / source.relative_to(project)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        # Named after the copy, as a source may have been edited since it was hashed.
        jar = _built_jar(work, [work / source.relative_to(project) for source in sources], cache)
        goals = ["--batch-mode", "--quiet", "-Dquick", "-Dmaven.test.skip=true", "package"]
        _run([maven, "--file", work / "pom.xml", *goals], JAVA_HOME=str(javac.parents[1]))
        _publish(work / "engine/target" / JAR_NAME, jar, cache)
    return jar


def _runtime_directory(engine: str) -> Path:
    """Named after the JDK too, so that its security updates reach the nodes."""
    jlink = find_java("jlink")
    jdk = file_digest(jlink.parents[1] / "release")[:16] if jlink else "none"
    return open_cache() / f"built-runtime-{engine}-{jdk}"


def _build_runtime(jar: Path, directory: Path, cache: Path) -> Path:
    jlink = find_java("jlink")
    if not jlink:
        raise EngineUnavailableError(
            "This node has no Java 17 or later, and the controller has no JDK from which to make a runtime for it. "
            f"{INSTALL_JAVA} Or install openjdk-17-jdk-headless (or a later JDK) on the controller."
        )
    _display("Making a Java runtime for nodes that have none. This happens once.")
    summary = _run(
        [jlink.with_name("jdeps"), *SHORT_RUN, "-summary", "--ignore-missing-deps", "--multi-release", "17", jar]
    )
    modules = set(re.findall(r"-> ((?:java|jdk)\.\S+)", summary)) - UNUSED_MODULES | SERVICE_MODULES
    with scratch(cache) as work:
        image = work / "image"
        trim = ["--strip-java-debug-attributes", "--no-header-files", "--no-man-pages"]
        _run([jlink, *SHORT_RUN, "--add-modules", ",".join(sorted(modules)), *trim, "--output", image])
        shutil.make_archive(str(work / "runtime"), "zip", image)
        target = directory / f"{tree_digest(image)}.zip"
        _publish(work / "runtime.zip", target, cache)
    return target


def _run(command: list[str | Path], **environment: str) -> str:
    name = Path(command[0]).name
    try:
        return subprocess.check_output(
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            errors="replace",
            env={**os.environ, **environment},
            timeout=BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise EngineUnavailableError(f"{name} did not finish on the controller in {BUILD_SECONDS} s.") from None
    except subprocess.CalledProcessError as error:
        raise EngineUnavailableError(f"{name} failed on the controller:\n{error.output[:3000]}\n") from None

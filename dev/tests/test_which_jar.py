"""Which jar a checkout runs. A stand-in for Maven packs one source file as the jar, and counts its builds."""

import os
import shutil
from pathlib import Path

import pytest
from harness import COLLECTION, PROJECT, run

SOURCE = "engine/src/main/Main.java"
MAVEN = f"""#!/bin/sh
echo built >>"$0.log"
cd "$(dirname "$2")" && mkdir engine/target && cp {SOURCE} engine/target/swarmwright-engine.jar
"""


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    shutil.copytree(COLLECTION / "plugins", tmp_path / COLLECTION.relative_to(PROJECT) / "plugins")
    files = {"pom.xml": "", "engine/pom.xml": "", SOURCE: "first", "bin/mvn": MAVEN}
    for name, text in {**files, "dev/jar": (PROJECT / "dev/jar").read_text()}.items():
        write(tmp_path / name, text)
        (tmp_path / name).chmod(0o755)
    return tmp_path


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def chosen(checkout: Path, named: Path | str = "") -> str:
    settings = {
        "PATH": f"{checkout}/bin:{os.environ['PATH']}",
        "SWARMWRIGHT_ENGINE_CACHE": checkout / "cache",
        "SWARMWRIGHT_ENGINE_JAR": named,
    }
    return Path(run(checkout / "dev/jar", env=settings).stdout.strip()).read_text()


def test_the_content_of_the_sources_decides_and_no_file_time_does(checkout: Path) -> None:
    assert chosen(checkout) == "first"
    (checkout / SOURCE).touch()
    assert chosen(checkout) == "first"
    assert (checkout / "bin/mvn.log").read_text().split() == ["built"]

    write(checkout / SOURCE, "second")
    os.utime(checkout / SOURCE, (0, 0))
    write(checkout / "engine/target/swarmwright-engine.jar", "stale")
    assert chosen(checkout) == "second"


def test_a_named_jar_comes_before_the_tarballs_and_neither_is_built(checkout: Path) -> None:
    write(checkout / COLLECTION.relative_to(PROJECT) / "files/swarmwright-engine.jar", "packed")
    write(checkout / "named.jar", "named")

    assert (chosen(checkout), chosen(checkout, checkout / "named.jar")) == ("packed", "named")
    assert not (checkout / "bin/mvn.log").exists()

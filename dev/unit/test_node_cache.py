"""The cache on a node, and how the engine and a runtime get into it."""

import os
import zipfile
from pathlib import Path

import pytest

from ansible_collections.swarmwright.docker.plugins.module_utils import cache, delivery
from ansible_collections.swarmwright.docker.plugins.module_utils.cache import EngineUnavailableError
from ansible_collections.swarmwright.docker.plugins.module_utils.delivery import MissingPartsError, Offer
from ansible_collections.swarmwright.docker.plugins.module_utils.java import find_java


def offer_in(folder: Path, runtime: str = "#!/bin/sh\n") -> Offer:
    """An inbox with a jar, and with a runtime whose java is this script."""
    image, inbox = folder / "image", folder / "inbox"
    for directory in (image / "bin", inbox):
        directory.mkdir(parents=True)
    (image / "bin/java").write_text(runtime)
    (inbox / "engine").write_text("the engine")
    with zipfile.ZipFile(inbox / "runtime", "w") as archive:
        archive.write(image / "bin/java", "bin/java")
    return Offer(cache.file_digest(inbox / "engine"), cache.tree_digest(image), str(inbox))


def missing(offer: Offer, node_cache: Path) -> list[str]:
    with pytest.raises(MissingPartsError) as raised:
        delivery.accept(offer, node_cache)
    return raised.value.parts


@pytest.fixture
def no_java(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(delivery, "find_java", lambda program: None)


def test_a_cache_that_others_can_write_is_refused(node_cache: Path) -> None:
    assert cache.open_cache() == node_cache
    node_cache.chmod(0o720)
    with pytest.raises(EngineUnavailableError, match="can be written by another user"):
        cache.open_cache()


def test_a_lock_has_one_holder_and_a_deadline(node_cache: Path) -> None:
    lock = node_cache / "lock"
    with cache.locked(lock, 0), pytest.raises(EngineUnavailableError, match="Another run"), cache.locked(lock, 0):
        pytest.fail("It has two holders.")
    with cache.locked(lock, 0):
        assert lock.exists()


def test_a_tree_digest_covers_names_and_contents(tmp_path: Path) -> None:
    digests = set()
    for name, text in [("a", "one"), ("a", "two"), ("b", "two")]:
        (tmp_path / name).write_text(text)
        digests.add(cache.tree_digest(tmp_path))
        (tmp_path / name).unlink()
    assert len(digests) == 3


def test_pruning_removes_only_our_entries_that_went_unused(node_cache: Path) -> None:
    for name in ("engine-old", "engine-new", "journal"):
        (node_cache / name).mkdir()
    for name in ("engine-old", "journal"):
        os.utime(node_cache / name, (0, 0))

    cache.prune(node_cache)

    assert sorted(path.name for path in node_cache.iterdir()) == ["engine-new", "journal"]


@pytest.mark.parametrize(("version", "is_taken"), [("17.0.1", True), ("21", True), ("11.0.2", False), ("1.8.0", False)])
def test_a_java_is_taken_from_version_17(java: Path, version: str, is_taken: bool) -> None:
    (java.parents[1] / "release").write_text(f'IMPLEMENTOR="x"\nJAVA_VERSION="{version}"\n')
    assert (find_java("java") == java) == is_taken


def test_a_node_with_java_asks_only_for_the_engine(java: Path, node_cache: Path) -> None:
    assert missing(Offer("digest"), node_cache) == ["engine"]


@pytest.mark.usefixtures("no_java")
def test_what_was_delivered_serves_until_it_is_damaged(tmp_path: Path, node_cache: Path) -> None:
    offer = offer_in(tmp_path)
    program, jar = delivery.accept(offer, node_cache)
    later = offer._replace(inbox="")

    assert jar.read_text() == "the engine"
    assert delivery.accept(later, node_cache) == (program, jar)
    jar.write_text("damaged")
    program.write_text("damaged")
    assert missing(later, node_cache) == ["engine", "runtime"]
    assert delivery.accept(offer, node_cache)[1].read_text() == "the engine"


@pytest.mark.usefixtures("no_java")
@pytest.mark.parametrize("part", ["engine", "runtime"])
def test_a_part_that_was_damaged_on_its_way_is_still_missing(tmp_path: Path, node_cache: Path, part: str) -> None:
    offer = offer_in(tmp_path)
    Path(offer.inbox, part).write_text("cut short")
    assert missing(offer, node_cache) == [part]


@pytest.mark.usefixtures("no_java")
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("#!/lib/ld-of-another-libc.so.1\n", "it needs another C library"),
        ("#!/bin/sh\necho 'version GLIBC_2.34 not found' >&2; exit 1\n", "version GLIBC_2.34 not found"),
    ],
)
def test_a_runtime_that_cannot_start_is_explained_and_not_kept(
    tmp_path: Path, node_cache: Path, script: str, cause: str
) -> None:
    with pytest.raises(EngineUnavailableError, match=f"{cause}.*openjdk-17-jre-headless"):
        delivery.accept(offer_in(tmp_path, script), node_cache)
    assert not list(node_cache.glob("runtime-*"))

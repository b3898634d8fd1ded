# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The body of every module: options in, one run of the engine, result out."""

from __future__ import annotations

import json
from typing import Any

from .cache import EngineUnavailableError, open_cache
from .delivery import MissingPartsError, accept, platform_name, read_offer
from .jvm import run_engine
from .launcher import leave_launcher
from .options import LenientModule, Spec, canonical, spec_of


def run_module(name: str) -> None:
    """Validates the task against the module's options, runs the engine, and exits."""
    spec = spec_of(name)
    module = LenientModule(spec)
    result = _run(module, name, spec)
    for warning in result.pop("warnings", []):
        module.warn(warning)
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)


def _run(module: LenientModule, name: str, spec: Spec) -> dict[str, Any]:
    try:
        offer = read_offer()
        java, jar = accept(offer, open_cache())
    except MissingPartsError as missing:
        # The action plugin answers this. Users see it only if a cache is emptied as an async task starts.
        return {
            **unavailable(f"The node's cache lacks the {' and the '.join(missing.parts)}. Run the task again."),
            "missing_parts": missing.parts,
            "platform": platform_name(),
        }
    except EngineUnavailableError as error:
        return unavailable(error)
    except OSError as error:
        return unavailable(f"Cannot use the engine's cache: {error}. SWARMWRIGHT_ENGINE_CACHE names another place.")
    if offer.stage_only:
        return {"changed": False}

    request = write_request(name, canonical(module.params, spec), module.check_mode, module._diff)
    try:
        finished = run_engine(java, jar, name, request)
    except OSError as error:
        return unavailable(f"Cannot start {java}: {error}.")
    if offer.wants_launcher:
        leave_launcher(java, jar, name)
    stdout, stderr = (stream.decode(errors="replace") for stream in (finished.stdout, finished.stderr))
    return read_result(finished.returncode, stdout, stderr, with_progress=module.params["debug"])


def unavailable(cause: object) -> dict[str, Any]:
    return {"failed": True, "changed": False, "code": "engine_unavailable", "msg": f"{cause} Nothing was changed."}


def write_request(module: str, args: dict[str, Any], check_mode: bool, diff: bool) -> bytes:
    return json.dumps({"module": module, "args": args, "check_mode": check_mode, "diff": diff}).encode()


def read_result(status: int, stdout: str, stderr: str, with_progress: bool) -> dict[str, Any]:
    progress = stderr.splitlines()
    try:
        result: dict[str, Any] = json.loads(stdout)
    except ValueError:
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return {
            "failed": True,
            "code": "engine_died",
            "msg": f"The engine {ending} and gave no result. It may have been in mid-change: "
            "run the task again to finish. Its last messages are in `progress`.",
            "progress": progress[-20:],
        }
    return {**result, "progress": progress} if with_progress else result

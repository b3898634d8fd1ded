"""An HTTP client that owes nothing to the collection.

client.py ready ADDRESS...           waits until each address serves the page
client.py watch STOP_FILE ADDRESS... asks each again and again until STOP_FILE exists, and prints the counts
"""

import http.client
import json
import sys
import time
from pathlib import Path

PORT = 8080


def fetch(address):
    """What went wrong, or None. A guest that is restarting a daemon can be slow to answer."""
    connection = http.client.HTTPConnection(address, PORT, timeout=30)
    try:
        connection.request("GET", "/")
        page = connection.getresponse().read()
    except (OSError, http.client.HTTPException) as error:
        return f"{time.strftime('%X')} {error!r}"
    finally:
        connection.close()
    return None if page == b"ok\n" else f"unexpected page {page!r}"


def ready(*addresses):
    deadline = time.monotonic() + 300
    for address in addresses:
        while error := fetch(address):
            if time.monotonic() > deadline:
                sys.exit(f"{address}:{PORT} does not serve: {error}")
            time.sleep(1)


def watch(stop_file, *addresses):
    counts = {address: {"served": 0, "errors": []} for address in addresses}
    while True:
        for address, count in counts.items():
            if error := fetch(address):
                count["errors"].append(error)
            else:
                count["served"] += 1
        if Path(stop_file).exists():
            break
        time.sleep(1)
    print(json.dumps(counts))


if __name__ == "__main__":
    {"ready": ready, "watch": watch}[sys.argv[1]](*sys.argv[2:])

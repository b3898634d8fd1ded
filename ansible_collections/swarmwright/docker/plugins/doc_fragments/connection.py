# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the options that every module takes."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  docker_host:
    description:
      - Where the Docker daemon listens, as seen from the managed node.
      - One of V(unix:///path), V(tcp://host:port) and V(ssh://user@host).
      - Falls back to E(DOCKER_HOST).
  api_version:
    description:
      - The Engine API version to speak. V(auto) takes the daemon's own.
      - Falls back to E(DOCKER_API_VERSION).
  timeout:
    description:
      - Seconds to wait for the answer to one API call.
      - Falls back to E(DOCKER_TIMEOUT).
  tls:
    description:
      - Encrypt the connection, without checking the daemon's certificate unless O(validate_certs=true).
      - Falls back to E(DOCKER_TLS).
  validate_certs:
    description:
      - Encrypt the connection and check the daemon's certificate.
      - Falls back to E(DOCKER_TLS_VERIFY).
  tls_hostname:
    description:
      - The name that the daemon's certificate must carry, if it is not the one in O(docker_host).
      - Falls back to E(DOCKER_TLS_HOSTNAME).
  ca_path:
    description:
      - PEM file of the authority that signed the daemon's certificate.
      - Falls back to C(ca.pem) in the directory E(DOCKER_CERT_PATH).
  client_cert:
    description:
      - PEM file of the client's certificate.
      - Falls back to C(cert.pem) in the directory E(DOCKER_CERT_PATH).
  client_key:
    description:
      - PEM file of the client's private key.
      - Falls back to C(key.pem) in the directory E(DOCKER_CERT_PATH).
  use_ssh_client:
    description:
      - Accepted for compatibility with C(community.docker). V(ssh://) addresses always use the system's C(ssh).
  debug:
    description:
      - Also return the engine's progress messages, as C(progress).
requirements:
  - Docker 20.10 or later
  - Java 17 or later on the managed node, or else a JDK on a controller of the same architecture
notes:
  - The work is done by a Java engine that is copied to C(~/.cache/swarmwright) on the managed node, also in check mode.
    E(SWARMWRIGHT_ENGINE_CACHE) names another directory.
"""

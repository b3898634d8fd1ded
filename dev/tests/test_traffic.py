"""Requests through the routing mesh while the ingress network is replaced. The packaged guest needs no build."""

from traffic import deploy, losing_nothing, move_ingress, tasks_made, urls

NODES = (1, 2)


def test_a_detour_loses_no_request_and_replaces_each_task_twice(start_lab):
    lab = start_lab(len(NODES), kernel="mesh", guest="packaged", docker="28", java="no")
    deploy(lab, "web", 8080)

    with losing_nothing(lab, urls(NODES, 8080)):
        result = move_ingress(lab, NODES, "10.40.0.0/24")
        assert not result.get("failed"), result

    assert lab.inspect(2, "network", "ingress")["IPAM"]["Config"][0]["Subnet"] == "10.40.0.0/24"
    assert not [warning for warning in result["warnings"] if "proved" in warning]
    assert tasks_made(lab, "web") == 2 * (1 + 2)

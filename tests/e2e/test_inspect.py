"""The request `inspect`."""

from serving import STRIP, car, enter, refusal


def test_it_gives_an_entitys_state_and_a_seats_ranges_at_the_present_tick(serve):
    create = {"scene": STRIP, "clock": "lockstep"}
    client, _, _ = enter(serve(), create=create, sensors=["ranges"])
    client.send(type="input", throttle=1, steer=0.1, ticks=230)
    snapshot = client.until("snapshot")
    client.send(type="inspect", entity="Car", ranges=True, id=4)
    seen = client.until("inspect")
    assert (seen["id"], seen["tick"], seen["entity"]) == (4, 230, "Car")
    assert seen["state"]["body"]["z"] == car(snapshot)["z"]
    assert seen["state"]["CarDrive"]["maxSpeed"] == 30
    assert seen["ranges"] == snapshot["sensors"]["ranges"]

    client.send(type="inspect", entity="Strip")
    seen = client.until("inspect")
    assert seen["state"]["Race"]["phase"] == "running" and "ranges" not in seen
    assert refusal(client, type="inspect", entity="Van")["code"] == "not_found"
    assert "no seat" in refusal(client, type="inspect", entity="Strip", ranges=True)["message"]
    assert "entity" in refusal(client, type="inspect")["message"]

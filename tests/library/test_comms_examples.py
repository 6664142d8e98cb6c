"""The examples qpsk and adsb."""

import json
import math

import numpy as np
import pytest
from gnuradio import digital
from links import noise

PREAMBLE = [1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("ebn0", ["5", "6.5", "7"])
def test_qpsk_is_near_theory(danbi, ebn0):
    rate = float(danbi.example("qpsk").run(ebn0=ebn0, count=4_000_000))
    assert 0.95 < rate / math.erfc(math.sqrt(10 ** (float(ebn0) / 10))) < 1.1


def test_qpsk_sends_any_file_and_its_knob_is_live(danbi):
    qpsk = danbi.example("qpsk")
    assert float(qpsk.on(bytes(100), ebn0=15)) == 0
    assert 0.011 < float(qpsk.on(bytes(50_000), ebn0=5)) < 0.013
    (danbi.folder / "changes").write_text("channel 1080000 snr=5\n")
    assert 0.0055 < float(qpsk.run("--replay-changes", "changes", ebn0=15, count=1_000_000)) < 0.0065


def sealed(*fields):
    """A message of these values and widths, with its parity."""
    bits = "".join(f"{value:0{width}b}" for value, width in fields)
    data = int(bits, 2).to_bytes(len(bits) // 8, "big")
    return data + digital.crc(24, 0xFFF409, 0, 0, False, False).compute(list(data)).to_bytes(3, "big")


def squitter(*fields):
    return sealed((17, 5), (5, 3), (0x71C0DE, 24), *fields)


def pulses_of(message):
    bits = np.unpackbits(np.frombuffer(message, "u1"))
    return np.concatenate([PREAMBLE, np.stack([bits, 1 - bits], 1).ravel()])


def received(danbi, air, **params):
    recording = np.clip(np.rint(air.astype("c16").view("f8") + 127.5), 0, 255).astype("u1")
    return [
        json.loads(line) for line in danbi.example("adsb").on(recording, warns=True, **params).splitlines()
    ]


def test_adsb_finds_every_clean_packet_and_no_other(danbi):
    random = np.random.default_rng(1)
    air, wanted = [], []

    def send(message, amplitude):
        wanted.append((sum(map(len, air)), message.hex().upper()))
        air.append(pulses_of(message) * amplitude * np.exp(2j * np.pi * random.random()))

    for i in range(600):
        amplitude = 3 * 42 ** random.random()
        if i % 5 == 4:  # This false packet would reach into the true one.
            air.append(np.pad(PREAMBLE, (0, random.integers(200))) * 120.0)
        message = squitter((int(random.integers(1 << 56)), 56))
        send(sealed((11, 5), (5, 3), (i, 24)) if i % 7 == 3 else message, amplitude)
        if i % 50 == 9:
            air.append(pulses_of(message[:-1] + bytes([message[-1] ^ 1])) * 50.0)
        air.append(np.zeros(random.choice([0, 0, 1, 17, 1000])))
    air += [noise(1_000_000, 200), np.zeros(300)]
    for last in (squitter((0, 56)), sealed((11, 5), (5, 3), (1, 24))):
        send(last, 60)
        assert [(each["sample"], each["hex"]) for each in received(danbi, np.concatenate(air))] == wanted
    assert received(danbi, np.zeros(0)) == []


def test_adsb_spells_out_the_fields(danbi):
    def position(code, altitude, odd, latitude, longitude, zones, degrees=360):
        north, east = latitude / degrees * (60 - odd) % 1, longitude / degrees * (zones - odd) % 1
        return squitter(
            (code, 5), (altitude, 15), (odd, 2), (round(north * 2**17), 17), (round(east * 2**17), 17)
        )

    place = {"latitude": -33.9461, "longitude": -70.7858}  # This latitude has 49 zones of longitude.
    cases = [
        (squitter((4, 5), (0, 3), *((ord(each) & 63, 6) for each in "KAL 017 ")), {"callsign": "KAL 017"}),
        (position(11, 0xC38, 0, *place.values(), 49), {"altitude": 38_000, "cpr_odd": False} | place),
        (position(11, 0b001000_001010, 1, *place.values(), 49), {"altitude": 0, "cpr_odd": True} | place),
        (position(7, 42 << 8 | 1 << 7 | 32, 1, *place.values(), 49, 90), {"speed": 18, "track": 90} | place),
        (
            squitter((19, 5), (1, 3), (0, 5), (1, 1), (301, 10), (0, 1), (401, 10), (1, 2), (14, 9), (0, 10)),
            {"speed": 500, "track": 323.1, "vertical_rate": -832},
        ),
        (
            squitter((19, 5), (3, 3), (0, 5), (1, 1), (256, 10), (1, 1), (376, 10), (0, 21)),
            {"heading": 90, "true_airspeed": 375},
        ),
    ]
    lines = received(
        danbi, 80 * np.concatenate([pulses_of(message) for message, _ in cases]), near="-33.7,-70.5"
    )
    assert len(lines) == len(cases)
    for line, (_, fields) in zip(lines, cases):
        assert line["icao"] == "71C0DE" and line["df"] == 17
        assert {name: line.get(name) for name in fields} == pytest.approx(fields, abs=1e-4)
    assert "vertical_rate" not in lines[-1]


def test_adsb_makes_up_a_recording(danbi):
    lines = [json.loads(line) for line in danbi.example("adsb").run(warns=True).splitlines()]
    assert [line["sample"] for line in lines] == list(range(700, 80_000, 2000))
    assert {line.get("callsign") for line in lines} == {"DANBI1", "STREAM2", None}

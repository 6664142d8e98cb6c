"""The comms pack's kernels for bits, codes and packets, against NumPy, GNU Radio and published values."""

import binascii
import zlib

import numpy as np
import pytest
from gnuradio import digital
from links import Rig, bits_of, noise, random_symbols, through_gnu_radio
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

BITS = random_symbols(5040)


def test_bits_are_made_packed_and_coded(danbi):
    rig = Rig(danbi)
    wanted = {}
    for bits in (1, 2, 3, 8):
        for order, step in (("msb", -1), ("lsb", 1)):
            packed = rig.kept("pack", None, BITS, "u8", bits=bits, order=order)
            wanted[packed] = BITS.reshape(-1, bits) @ (1 << np.arange(bits))[::step]
            wanted[rig.kept("unpack", None, packed, "u8", bits=bits, order=order)] = BITS
    wanted[rig.kept("pack", None, BITS[:21], "u8", pad=True)] = np.packbits(BITS[:21])
    short = rig.kept("pack", None, BITS[:21], "u8")
    wanted[short] = np.packbits(BITS[:16])

    symbols = random_symbols(3000, 3)
    counted = through_gnu_radio(digital.diff_encoder_bb(8), symbols)
    for gray, code in ((False, lambda x: x), (True, lambda x: x ^ x >> 1)):
        steps = rig.kept("diff_encode", None, code(symbols), "u8", bits=3, gray=gray)
        wanted[steps] = code(counted)
        wanted[rig.kept("diff_decode", None, steps, "u8", bits=3, gray=gray)] = code(symbols)
    for rising in (False, True):
        halves = rig.kept("manchester_encode", None, BITS, "u8", rising=rising)
        wanted[halves] = np.stack([BITS, 1 - BITS], 1).ravel() ^ rising
        levels = (wanted[halves] * 0.01 + 5).astype("f4")
        wanted[rig.kept("manchester_decode", "f32", levels, "u8", rising=rising)] = BITS
    made = [rig.kept("random_bits", None, None, "u8", count=20_001, seed=seed) for seed in (1, 2)]
    rig.run(warns=True)

    for stream, items in wanted.items():
        assert_array_equal(rig[stream], items, stream)
    assert "last 5 bits" in rig.warnings_of(short) and rig.messages.count("warning") == 1
    one, other = (rig[each] * 2.0 - 1 for each in made)
    assert len(one) == 20_001 and set(one) == {-1, 1}
    assert max(abs(one.mean()), abs(signal.correlate(one, other)).max() / len(one)) < 0.04
    assert abs(signal.correlate(one, one)[len(one) :]).max() < 0.04 * len(one)


def test_scramblers(danbi):
    rig = Rig(danbi)
    zeros = np.zeros(5000, "u1")
    wifi = rig.kept("whiten", None, zeros, "u8", polynomial=[7, 4, 0])
    dvb = rig.kept("whiten", None, BITS, "u8", seed=0xA9, period=1000)
    widest = rig.kept("whiten", None, zeros, "u8", polynomial=[64, 63, 61, 60])
    scrambled = rig.kept("scramble", None, BITS, "u8", seed=0x1234)
    restored = rig.kept("descramble", None, scrambled, "u8", seed=0x1234)
    joined_late = rig.kept("descramble", None, rig.add("flow.skip", "u8", scrambled, count=100), "u8")
    rig.run()

    assert_array_equal(rig[wifi][:32], bits_of("00001110 11110010 11001001 00000010"))  # IEEE 802.11
    assert_array_equal(rig[wifi], signal.max_len_seq(7, taps=[3], length=5007)[0][7:])
    assert_array_equal(rig[widest], signal.max_len_seq(64, taps=[4, 3, 1], length=5064)[0][64:])
    added = rig[dvb] ^ BITS
    assert np.packbits(added[:32]).tobytes().hex() == "03f60834"  # DVB
    assert_array_equal(added[1000:], added[:-1000])
    out = np.concatenate([bits_of(f"{0x1234:017b}"), rig[scrambled]])
    assert_array_equal(out[17:] ^ out[5:-12] ^ out[:-17], BITS)
    assert_array_equal(rig[restored], BITS)
    assert_array_equal(rig[joined_late][17:], BITS[117:])


# The catalogues give each CRC of the text 123456789.
CHECK_VALUES = {
    "crc8": "f4",
    "crc8_maxim": "a1",
    "crc16_arc": "3dbb",
    "crc16_ccitt_false": "29b1",
    "crc16_kermit": "8921",
    "crc16_modbus": "374b",
    "crc16_usb": "c8b4",
    "crc16_x25": "6e90",
    "crc16_xmodem": "31c3",
    "crc24_ble": "565ac2",
    "crc24_lte_a": "cde703",
    "crc24_openpgp": "21cf02",
    "crc32": "2639f4cb",
    "crc32_bzip2": "fc891918",
    "crc32_mpeg2": "0376e6e7",
    "crc32c": "839206e3",
    "crc64_ecma": "6c40df5f0b497347",
    "crc64_xz": "fa3919dfbbc95d99",
}


def test_any_crc_is_appended(danbi):
    rig = Rig(danbi)
    text = np.frombuffer(b"123456789", "u1")
    wanted = {
        rig.kept("crc_append", None, text, "u8", standard=name, size=9): check
        for name, check in CHECK_VALUES.items()
    }
    wanted[rig.kept("crc_append", None, text, "u8", standard="crc32", size=9, byte_order="big")] = "cbf43926"
    usb5 = {
        "width": 5,
        "polynomial": 0x25,
        "initial": -1,
        "final_xor": -1,
        "reflect_in": True,
        "reflect_out": True,
    }
    wanted[rig.kept("crc_append", None, text, "u8", size=9, **usb5)] = "19"
    wanted[rig.kept("crc_append", None, text, "u8", size=9, width=15, polynomial=0x4599)] = "059e"  # CAN
    for width, reflect_in, reflect_out in [
        (8, 0, 0),
        (16, 1, 1),
        (32, 0, 1),
        (24, 1, 0),
        (40, 1, 1),
        (56, 0, 0),
    ]:
        polynomial, initial = 0x2B5A3C91D7E64F0B % (1 << width), 0x1122334455667782 % (1 << width)
        # GNU Radio takes the initial value as its register holds it.
        held = int(f"{initial:0{width}b}"[::-1], 2) if reflect_in else initial
        check = digital.crc(width, polynomial, held, 5, bool(reflect_in), bool(reflect_out)).compute(
            text.tolist()
        )
        model = {"width": width, "polynomial": polynomial, "initial": initial, "final_xor": 5}
        model |= {"reflect_in": bool(reflect_in), "reflect_out": bool(reflect_out), "byte_order": "big"}
        wanted[rig.kept("crc_append", None, text, "u8", size=9, **model)] = check.to_bytes(
            (width + 7) // 8, "big"
        ).hex()
    rig.run()
    for stream, check in wanted.items():
        assert rig[stream].tobytes() == b"123456789" + bytes.fromhex(check), check


def test_packets_that_fail_their_crc_are_counted(danbi):
    rig = Rig(danbi)
    packets = [random_symbols(size, 8, size).tobytes() for size in (5, 0, 300, 1, 77, 9)]
    sent = [each + zlib.crc32(each).to_bytes(4, "little") for each in packets]

    def pieces(each, missing=0):
        whole = b"".join(each)
        return {
            "in_sizes": np.array([len(x) for x in each], "u4"),
            "in": np.frombuffer(whole[: len(whole) - missing], "u1"),
        }

    appended = rig.kept("crc_append", None, pieces(packets), "u8", standard="crc32")
    appended_sizes = rig.keep(f"{appended}.out_sizes", "u32")
    damaged = [sent[0], sent[1], b"\1" + sent[2][1:], b"ab", sent[4], sent[5]]
    streams = pieces(damaged, missing=1) | {"in_samples": np.arange(10, 16, dtype="u8")}
    checked = rig.kept("crc_check", None, streams, "u8", standard="crc32")
    sizes, samples = rig.keep(f"{checked}.out_sizes", "u32"), rig.keep(f"{checked}.out_samples", "u64")
    flagged = rig.keep(rig.kept("crc_check", None, pieces(damaged), "u8", standard="crc32") + ".failed", "u8")
    short = b"hello" + binascii.crc_hqx(b"hello", 0).to_bytes(2, "big")
    padded = np.frombuffer(short + b"xyz" + b"0123456789", "u1")
    tried = rig.kept(
        "crc_check", None, padded, "u8", standard="crc16_xmodem", size=10, shorter=[7], strip=False
    )
    rig.run(warns=True)

    assert rig[appended].tobytes() == b"".join(sent) and list(rig[appended_sizes]) == list(map(len, sent))
    assert rig[checked].tobytes() == packets[0] + packets[4]
    assert list(rig[sizes]) == [5, 0, 77] and list(rig[samples]) == [10, 11, 14]
    assert "3 of 6 packets" in rig.warnings_of(checked)
    assert list(rig[flagged]) == [0, 0, 1, 1, 0, 0]
    assert rig[tried].tobytes() == short and "1 of 2 packets" in rig.warnings_of(tried)


def convolved_bits(bits, constraint, generators):
    streams = [np.convolve(bits, bits_of(f"{abs(g):0{constraint}b}")) % 2 ^ (g < 0) for g in generators]
    return np.stack(streams, 1).ravel().astype("u1")


def test_viterbi_undoes_any_code(danbi):
    rig = Rig(danbi)
    wanted = {}
    for constraint, generators in [(7, [0o171, -0o133]), (3, [7, 5]), (9, [0o557, 0o663, 0o711])]:
        code = {"constraint": constraint, "generators": generators}
        coded = convolved_bits(BITS, constraint, generators)
        framed = np.concatenate(
            [convolved_bits(each, constraint, generators) for each in BITS.reshape(-1, 120)]
        )
        for items, params in [
            (coded, code),
            (framed, code | {"frame": 120}),
            (coded[: len(BITS) * len(generators)], code | {"terminated": False}),
        ]:
            wanted[rig.kept("conv_encode", None, BITS, "u8", **params)] = items
            flipped = items ^ (np.arange(len(items)) % 41 == 20).astype("u1") * (
                np.arange(len(items)) < len(items) - 50
            )
            wanted[rig.kept("viterbi", "u8", flipped, "u8", block=500, **params)] = BITS
    for length in (0, 1, 217, 218, 219, 318, 319):  # These lie about the ends of the first two blocks.
        coded = convolved_bits(BITS[:length], 7, [0o171, 0o133]) if length else BITS[:0]
        wanted[rig.kept("viterbi", "u8", coded, "u8", block=100)] = BITS[:length]
    soft = convolved_bits(BITS, 7, [0o171, 0o133]).astype("f4") * 2 - 1
    soft[::4] = 0
    soft[[1001, 4301, 7001]] = np.nan, np.inf, soft[7001] * 1e14
    spoilt = rig.kept("viterbi", "f32", np.append(soft, np.float32(1)), "u8")
    wanted[spoilt] = BITS
    rig.run(warns=True)
    for stream, items in wanted.items():
        assert_array_equal(rig[stream], items, stream)
    assert "0 for 2 of" in rig.warnings_of(spoilt) and "last 1 items" in rig.warnings_of(spoilt)


def test_viterbi_finds_the_likeliest_frame_and_blocks_lose_nothing(danbi):
    rig = Rig(danbi)
    words = (
        np.array([convolved_bits(bits_of(f"{word:08b}"), 7, [0o171, 0o133]) for word in range(256)]) * 2.0 - 1
    )
    heard = (words + noise(words.size, 4).real.reshape(words.shape)).astype("f4")
    frames = rig.kept("viterbi", "f32", heard.ravel(), "u8", frame=8)
    bits = random_symbols(60_000)
    coded = convolved_bits(bits, 7, [0o171, 0o133]) * 2.0 - 1
    soft = (coded + noise(len(coded), 2 / 10**0.2).real).astype("f4")  # Eb/N0 is 2 dB.
    blocks = rig.kept("viterbi", "f32", soft, "u8", block=300)
    whole = rig.kept("viterbi", "f32", soft, "u8", frame=len(bits))
    rig.run(warns=True)
    assert_array_equal(np.packbits(rig[frames]), (heard @ words.T).argmax(1))
    assert_array_equal(rig[blocks], rig[whole])
    assert 0.003 < (rig[whole] != bits).mean() < 0.009


def test_packets_are_found_with_their_sample_numbers(danbi):
    rig = Rig(danbi)
    sync = bits_of(f"{0x1ACFFC1D:032b}")
    places = [0, 72, 1000, 33_000, 40_000 - 72]
    bits = random_symbols(40_000)
    for place in places:
        bits[place : place + 32] = sync
    bits[1003] ^= 1

    def found(item_type, items, **params):
        name = rig.kept(
            "find_packets", item_type, items, item_type, **{"pattern": "0x1ACF_FC1D", "length": 40} | params
        )
        rig.keep(f"{name}.out_samples", "u64")
        rig.keep(f"{name}.out_sizes", "u32")
        return name

    def payloads(items, starts):
        return np.concatenate([items[start + 32 : start + 72] for start in starts])

    signs = bits * 2.0 - 1
    levels = (signs * 1e-3 + 7).astype("f4")
    levels[5000] = np.nan
    exact, tolerant = found("u8", bits), found("u8", bits, max_errors=1, size_unit=8)
    real = found("f32", levels, threshold=0.9)
    turned = found("cf32", (signs * 30 * np.exp(2j)).astype("c8"), threshold=0.9)
    cut, padded = found("u8", bits[:-1]), found("u8", bits[:-1], pad=True)
    nested = np.concatenate([sync, sync, bits[100:140]])
    hidden, overlapping = found("u8", nested), found("u8", nested, overlap=True)
    sized = np.concatenate([sync, bits_of("1 0100000"), bits[100:116], sync, bits_of("1 0000000")])
    layout = {"length": 8, "size_unit": 8, "field_offset": 1, "field_bits": 7, "field_order": "lsb"}
    fields = [found("u8", sized, **layout), found("f32", np.float32(sized) + 0.25, **layout)]
    dying = noise(3000, 1) * np.exp(np.arange(3000) / -25)
    false = [found("cf32", dying.astype("c8")), found("f32", dying.real.astype("f4"), threshold=0.9)]
    changed = found("u8", bits)
    rig.change(changed, 500, "max_errors=1")
    rig.run(warns=True)

    clean = [0, 72, 33_000, 39_928]
    for name, starts in [
        (exact, clean),
        (cut, clean[:-1]),
        (padded, clean),
        (hidden, [0]),
        (overlapping, [0, 32]),
    ]:
        assert list(rig[f"{name}.out_samples"]) == starts
    for name in (tolerant, real, turned, changed):
        assert list(rig[f"{name}.out_samples"]) == places
    assert_array_equal(rig[exact], payloads(bits, clean))
    assert_array_equal(rig[real], payloads(levels, places))
    assert_allclose(rig[turned][:80], payloads(signs, places[:2]), atol=1e-5)
    assert list(rig[f"{tolerant}.out_sizes"]) == [5] * 5
    assert "left out 1 of" in rig.warnings_of(cut) and len(rig[padded]) == 160 and rig[padded][-1] == 0
    assert "0 for 1 of" in rig.warnings_of(real)
    for name in fields:
        assert list(rig[f"{name}.out_sizes"]) == [3, 1] and list(rig[f"{name}.out_samples"]) == [0, 56]
    assert [len(rig[name]) for name in false] == [0, 0]


def test_the_error_rate_aligns_itself_and_never_flatters(danbi):
    rig = Rig(danbi)
    sent = random_symbols(50_000)
    errors = np.random.default_rng(3).random(len(sent))
    heard = sent ^ (errors < 0.01).astype("u1")
    wrong, junk = int((errors < 0.01).sum()), random_symbols(50_000, seed=9)
    text = np.unpackbits(np.fromfile(__file__, "u1"))

    def meter(received, reference=sent, **params):
        name = rig.kept("ber", None, {"sent": reference, "received": received}, "f64", **params)
        rig.keep(f"{name}.counts", "comms_error_counts")
        rig.keep(f"{name}.recent", "f64")
        return name

    def counts(name):
        return tuple(rig[f"{name}.counts"][-5:])

    late, early = meter(np.concatenate([junk[:4096], heard, junk[:9]]), interval=10_240), meter(heard[33:])
    slipped = meter(np.concatenate([sent[:10_100], sent[10_103:30_000], junk[:2], sent[30_000:]]))
    skipping = meter(np.concatenate([junk[:3000], heard[3000:]]), skip=3000)
    poor = meter(np.concatenate([junk[:7], sent ^ (errors < 0.35).astype("u1")]))
    faded = meter(np.concatenate([sent[:20_000], junk[:20_000], sent[40_000:]]))
    written, brief = meter(np.concatenate([junk[:50], text]), text), meter(sent[:40], sent[:40])
    flags = np.tile(bits_of("0111 1110"), 10_000)
    led = np.concatenate([flags[:3000], sent])
    lead_in, periodic = meter(np.concatenate([junk[:27], led]), led), meter(flags[3:], flags)
    truncated, empty = meter(sent[:5000]), meter(sent[:0])
    hopeless = [meter(each) for each in (junk, 1 - sent, 0 * sent, np.concatenate([junk[:4100], sent]))]
    rig.run(warns=True)

    assert counts(late) == (50_000, wrong, 0, 0, 4096) and list(rig[late]) == [wrong / 50_000]
    assert_allclose(rig[f"{late}.recent"], [0.01] * 5, atol=0.004)
    assert counts(early) == (49_967, (errors[33:] < 0.01).sum(), 0, 0, -33)
    assert counts(slipped)[2:] == (2, 0, -1) and 5 <= counts(slipped)[1] <= 7
    assert "2 slips" in rig.warnings_of(slipped)
    assert counts(skipping) == (47_000, (errors[3000:] < 0.01).sum(), 0, 0, 0)
    assert rig[poor][0] == (errors < 0.35).mean()
    assert abs(rig[faded][0] - 0.2) < 0.01 and "matched at no delay" in rig.warnings_of(faded)
    assert counts(written) == (len(text), 0, 0, 0, 50) and list(rig[brief]) == [0]
    assert counts(lead_in) == (53_000, 0, 0, 0, 27) and counts(periodic) == (79_997, 0, 0, 0, -3)
    assert not any(rig.warnings_of(each) for each in (late, early, skipping, written, brief, lead_in))
    assert "only 5000 bits" in rig.warnings_of(truncated)
    assert np.isnan(rig[empty][0]) and "no bits" in rig.warnings_of(empty)
    for name in hopeless:
        assert list(rig[name]) == [0.5] and "at no delay" in rig.warnings_of(name)
        assert rig[f"{name}.recent"].min() >= 0.5


@pytest.mark.parametrize(
    ("kernel", "item_type", "params", "cause"),
    [
        ("pack", None, {}, "comms.unpack turns bytes into bits"),
        ("whiten", None, {"seed": 1 << 15}, "only zeros"),
        ("crc_append", None, {"standard": "crc8", "size": 1, "initial": 1}, "keep one"),
        ("crc_append", None, {"width": 8, "polynomial": 0x1021, "size": 1}, "must fit"),
        ("conv_encode", None, {"generators": [171, 133]}, "write octal ones as 0o171"),
        ("find_packets", "u8", {"pattern": "1ACF"}, "pattern must be bits"),
        ("find_packets", "u8", {"pattern": "0x7061"}, "comms.unpack turns bytes into bits"),
    ],
)
def test_a_slip_is_refused_with_its_cause(danbi, kernel, item_type, params, cause):
    rig = Rig(danbi)
    rig.kept(kernel, item_type, np.frombuffer(b"packed bytes", "u1"), "u8", **params)
    assert cause in rig.refusal()

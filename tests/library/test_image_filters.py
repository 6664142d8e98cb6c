"""The image pack's filters and colours, against SciPy, Pillow, Matplotlib and colorsys."""

import colorsys

import matplotlib
import numpy as np
import pytest
from harness import queue, random_items, use
from pictures import assert_rounded, failure, feed, filtered, grainy
from PIL import Image
from scipy import ndimage
from signals import saved

EDGES = {"nearest": "nearest", "reflect": "reflect", "mirror": "mirror", "wrap": "wrap", "zero": "constant"}
# Some are smaller than the taps, and one has rows of several strips.
PICTURES = [
    ("u8", (5, 37, 131, 3)),
    ("u8", (2, 1, 1, 1)),
    ("f32", (3, 2, 9, 1)),
    ("f32", (2, 20, 3, 5)),
    ("u16", (2, 19, 23, 1)),
]


def check_all(danbi, frames, cases):
    for (kernel, params, wanted), got in zip(cases, filtered(danbi, frames, [case[:2] for case in cases])):
        assert_rounded(got, wanted, (kernel, params))


def slopes(frames, mode="nearest"):
    return [
        np.array(
            [
                np.dstack([ndimage.sobel(plane, axis, mode=mode) for plane in np.moveaxis(f, 2, 0)])
                for f in frames
            ]
        )
        for axis in (1, 0)
    ]


@pytest.mark.parametrize(("item_type", "shape"), PICTURES)
def test_filters_are_those_of_scipy(danbi, item_type, shape):
    frames = grainy(item_type, *shape)
    exact = frames.astype(float)
    grid = random_items("f64", 20).reshape(4, 5) / 8
    cases = []
    for edges, mode in EDGES.items():
        for sigma in 0, 1.3:
            wanted = ndimage.gaussian_filter(exact, (0, sigma, sigma, 0), mode=mode)
            cases.append(("blur", {"sigma": sigma, "edges": edges}, wanted))
        for size in 4, 7:
            wanted = ndimage.uniform_filter(exact, (1, size, size, 1), mode=mode)
            cases.append(("blur", {"shape": "box", "size": size, "edges": edges}, wanted))
        for taps in grid, grid.T, np.outer(grid[:, 0], grid[0]) * 8, grid[:1], grid[:, :1]:
            params = {"taps": taps.ravel(), "columns": taps.shape[1], "edges": edges, "gain": 2, "offset": 9}
            cases.append(
                ("convolve", params, 2 * ndimage.convolve(exact, taps[None, ..., None], mode=mode) + 9)
            )
        cases.append(("sobel", {"edges": edges, "gain": 0.25}, np.hypot(*slopes(exact, mode)) / 4))
    square = np.arange(9.0).reshape(1, 3, 3, 1)
    wanted = ndimage.convolve(exact, square / 36, mode="nearest")
    cases.append(("convolve", {"taps": square.ravel(), "normalize": True}, wanted))
    across, down = slopes(exact)
    cases.append(("sobel", {"output": "x", "offset": 128}, across + 128))
    cases.append(("sobel", {"output": "y"}, down))
    if item_type != "f32":
        cases.append(
            ("sobel", {"output": "direction", "gain": 40, "offset": 128}, np.arctan2(down, across) * 40 + 128)
        )
    check_all(danbi, frames, cases)


def resized(frames, width, height, method):
    chosen = Image.Resampling[method.upper()]
    planes = [Image.fromarray(plane) for frame in frames.astype("f4") for plane in np.moveaxis(frame, 2, 0)]
    planes = np.array([np.asarray(plane.resize((width, height), chosen)) for plane in planes])
    return np.moveaxis(planes.reshape(len(frames), -1, height, width), 1, 3)


@pytest.mark.parametrize(("item_type", "shape"), [("u8", (3, 37, 131, 3)), ("f32", (2, 23, 17, 5))])
def test_resizing_is_that_of_pillow(danbi, item_type, shape):
    frames = grainy(item_type, *shape)
    height, width = shape[1:3]
    cases = [
        ("resize", {"to_width": w, "to_height": h, "method": method}, resized(frames, w, h, method))
        for method in ("nearest", "box", "bilinear", "bicubic", "lanczos")
        for w, h in ((1, 1), (11, 81), (301, 7), (width, height))
    ]
    cases.append(("resize", {"to_width": 50}, resized(frames, 50, round(50 * height / width), "bicubic")))
    cases.append(("resize", {"to_height": 9}, resized(frames, round(9 * width / height), 9, "bicubic")))
    cases.append(
        ("resize", {"scale": 0.3}, resized(frames, round(width * 0.3), round(height * 0.3), "bicubic"))
    )
    check_all(danbi, frames, cases)


def test_alpha_weighs_averages_and_passes_derivatives(danbi):
    frames = grainy("u8", 1, 16, 16, 4).copy()
    frames[..., 3] = np.where(np.arange(16) < 8, 0, 255)
    frames[:, :, 8:, :3] = 10, 20, 30
    cases = [("blur", {}), ("resize", {"method": "bilinear", "scale": 0.5}), ("sobel", {})]
    cases += [("convolve", {"taps": [-1.0, 1.0], "columns": 2}), ("blur", {"alpha": False})]
    blurred, halved, edges, differences, plain = (
        each.reshape(-1, 4) for each in filtered(danbi, frames, cases)
    )
    for got in blurred, halved:
        assert len(set(got[:, 3])) > 2 and (got[got[:, 3] > 0, :3] == (10, 20, 30)).all()
    assert (edges[:, 3] == frames[..., 3].ravel()).all() and (differences[:, 3] == edges[:, 3]).all()
    assert_rounded(plain, ndimage.gaussian_filter(frames * 1.0, (0, 2, 2, 0), mode="nearest"))


def test_a_nan_spoils_only_its_neighbours(danbi):
    frames = grainy("f32", 2, 30, 80, 1)
    frames[0, 10, 70] = np.nan
    cases = [
        ("blur", {"sigma": 1}),
        ("sobel", {}),
        ("convolve", {}),
        ("resize", {"method": "box", "scale": 0.5}),
    ]
    assert [np.isnan(got).sum() for got in filtered(danbi, frames, cases)] == [81, 8, 1, 1]


def test_a_stream_with_no_height_is_one_picture(danbi):
    frames = grainy("u8", 1, 700, 500, 1)
    blurred, small = filtered(danbi, frames, [("blur", {}), ("resize", {"to_width": 50})], height=0)
    assert_rounded(blurred, ndimage.gaussian_filter(frames * 1.0, (0, 2, 2, 0), mode="nearest"))
    assert_rounded(small, resized(frames, 50, 70, "bicubic"))


def test_pictures_of_mixed_sizes_become_alike(danbi):
    pictures = [grainy("u8", 1, *size, 3) for size in ((9, 30), (40, 7))]
    with (danbi.folder / "in.png").open("wb") as file:
        for each in pictures:
            Image.fromarray(each[0]).save(file, "png")
    text = use("read", "io.read_png", "u8", path="in.png", mixed_sizes=True)
    text += use("fit", "image.resize", "u8", to_width=12, to_height=10)
    text += use("write", "io.write_npy", "u8", path="out.npy")
    text += queue("read.shape", "fit.in_shape") + queue("read.out", "fit.in") + queue("fit.out", "write.in")
    saved(danbi, text).run()
    got = np.load(danbi.folder / "out.npy")
    assert got.shape == (20, 12, 3)
    assert_rounded(got, np.array([resized(each, 12, 10, "bicubic") for each in pictures]))


def test_changes_take_effect_between_pictures(danbi):
    frames = grainy("u8", 6, 10, 10, 1)
    (danbi.folder / "changes").write_text(
        "k0 300 sigma=1\nk1 300 gain=0.1\nk2 300 taps=0,0,0,0,0.5,0,0,0,0\n"
    )
    cases = [("blur", {"sigma": 0}), ("sobel", {"gain": 0}), ("convolve", {})]
    blurred, edges, halved = filtered(danbi, frames, cases, "--replay-changes", "changes")
    early, late = frames[:3] * 1.0, frames[3:] * 1.0
    assert_rounded(blurred, np.array([early, ndimage.gaussian_filter(late, (0, 1, 1, 0), mode="nearest")]))
    assert_rounded(edges, np.array([0 * early, np.hypot(*slopes(late)) / 10]))
    assert_rounded(halved, np.array([early, late / 2]))


def chain(danbi, kernel, described, **params):
    text = feed(danbi, grainy("u8", 1, 5, 4, 1), **described) + use(
        "tested", f"image.{kernel}", "u8", **params
    )
    text += use("drain", "io.write", "u8", path="-")
    return saved(danbi, text + queue("feed.out", "tested.in") + queue("tested.out", "drain.in"))


def test_a_partial_picture_is_named(danbi):
    result = chain(danbi, "blur", {"height": 3, "sample_rate": 300}).attempt()
    assert (result.returncode, len(result.stdout)) == (0, 12)
    assert "has only 8 of its 12 items" in result.stderr


@pytest.mark.parametrize(
    ("kernel", "described", "params", "cause"),
    [
        ("blur", {"width": 0, "height": 0}, {}, "neither a width nor a height"),
        ("convolve", {}, {"taps": [1.0, 2.0, 3.0]}, "make no square"),
        ("convolve", {}, {"taps": [1.0, 2.0, 3.0], "columns": 2}, "no whole rows"),
        ("convolve", {}, {"taps": [1.0, -1.0], "columns": 2, "normalize": True}, "add up to 0"),
        ("resize", {}, {"to_width": 1_000_000}, "268 million"),
        ("convert_colour", {}, {"from": "hsv"}, "the pixels are grey"),
        ("colour_map", {"channels": 2}, {}, "must be one number"),
        ("colour_map", {}, {"high": 0}, "two different"),
    ],
)
def test_what_makes_no_picture_is_refused(danbi, kernel, described, params, cause):
    assert cause in failure(chain(danbi, kernel, described, **params))


def test_colours_are_those_of_pillow_and_the_standards(danbi):
    frames = grainy("u8", 1, 40, 50, 3).copy()
    frames[0, 0, :3] = (255, 255, 255), (255, 0, 0), (0, 0, 0)
    picture = Image.fromarray(frames[0])
    video = {"to": "ycbcr", "range": "limited"}
    settings = [{}, {"to": "ycbcr"}, {"from": "ycbcr", "to": "rgb"}, video, video | {"matrix": 709}]
    settings += [video | {"matrix": 2020}, {"to": "rgb"}]
    grey, full, back, *bars, same = filtered(danbi, frames, [("convert_colour", each) for each in settings])
    assert_rounded(grey, np.asarray(picture.convert("L")) * 1.0, slack=0.5)
    assert_rounded(full, np.asarray(picture.convert("YCbCr")) * 1.0, slack=0.5)
    assert_rounded(back, np.asarray(Image.fromarray(frames[0], "YCbCr").convert("RGB")) * 1.0, slack=1.5)
    for got, red in zip(bars, ([81, 90, 240], [63, 102, 240], [74, 97, 240])):
        assert got[:9].tolist() == [235, 128, 128, *red, 16, 128, 128]
    assert (same == frames.ravel()).all()


def test_hsv_and_alpha(danbi):
    frames = grainy("f32", 1, 20, 30, 4)
    frames[0, 0, :2, :3] = [[0], [0.5]]
    pixels = frames.reshape(-1, 4).astype(float)
    check_all(
        danbi,
        frames,
        [
            (
                "convert_colour",
                {"to": "hsv"},
                np.array([(*colorsys.rgb_to_hsv(*p[:3]), p[3]) for p in pixels]),
            ),
            (
                "convert_colour",
                {"from": "hsv", "to": "rgb"},
                np.array([(*colorsys.hsv_to_rgb(*p[:3]), p[3]) for p in pixels]),
            ),
            ("convert_colour", {"matrix": 709}, pixels @ [[0.2126, 0], [0.7152, 0], [0.0722, 0], [0, 1]]),
        ],
    )
    check_all(danbi, frames[..., :2].copy(), [("convert_colour", {"to": "rgb"}, pixels[:, [0, 0, 0, 1]])])


def test_colour_maps_are_those_of_matplotlib(danbi):
    levels = np.append(np.linspace(-110, 10, 997), [np.inf, -np.inf, np.nan]).astype("f4")
    names = ["viridis", "magma", "inferno", "plasma", "cividis", "grey"]
    cases = [("colour_map", {"map": name, "low": -100, "high": 0}) for name in names]
    cases += [("colour_map", {"map": "grey", "low": 0, "high": -100}), cases[0]]
    (danbi.folder / "changes").write_text("k7 500 map=magma\n")
    *results, changed = filtered(
        danbi, levels.reshape(1, 10, 100, 1), cases, "--replay-changes", "changes", output="u8"
    )
    for name, got in zip([*names[:-1], "gray", "gray_r"], results):
        wanted = matplotlib.colormaps[name]((levels[:-1] / 100.0 + 1).clip(0, 1))[:, :3] * 255
        assert_rounded(got[:-3], wanted, name, slack=4)
        assert got[-3:].tolist() == [255, 0, 255]
    assert (changed == np.append(results[0][:1500], results[1][1500:])).all()

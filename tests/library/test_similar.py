"""The example similar against the same method in NumPy."""

import numpy as np
from harness import WORKERS
from PIL import Image

PLACES = 2 * np.indices((32, 32))[::-1].reshape(2, -1).T


def regions_of(pixels):
    """The size and the features of each region that is not empty."""
    centres = pixels[np.arange(4, 32, 8) * 33]
    for _ in range(8):
        labels = ((pixels[:, None] - centres) ** 2).sum(2).argmin(1)
        for label in np.unique(labels):
            centres[label] = pixels[labels == label].mean(0)
    members = [np.hstack([pixels, PLACES])[labels == label] for label in np.unique(labels)]
    return np.array([len(each) for each in members]), np.array([each.sum(0) // len(each) for each in members])


def expected_lines(pictures):
    names = sorted(pictures, key=str.encode)
    pixels = {name: pictures[name].reshape(-1, 3).astype(int) for name in names}
    colours = {name: pixels[name].sum(0) for name in names}
    regions = {name: regions_of(pixels[name]) for name in names}

    def distance(a, b):
        apart = np.abs(regions[a][1][:, None] - regions[b][1]).sum(2)
        return (regions[a][0] @ apart.min(1) + regions[b][0] @ apart.min(0)) // 1024

    for name in names:
        nearest = sorted(
            (np.abs(colours[other] - colours[name]).sum(), other.encode(), other)
            for other in names
            if other != name
        )
        ranked = sorted(
            ((other, distance(name, other)) for *_, other in nearest[:16]), key=lambda match: match[1]
        )
        yield "\t".join([name, *(f"{other}\t{apart}" for other, apart in ranked[:3])])


def test_similar_ranks_as_the_reference_does(danbi):
    generator = np.random.default_rng(1)
    graph, folder, pictures = danbi.example("similar"), danbi.folder / "pictures", {}
    folder.mkdir()
    for count in [0, 1, 5, 150]:
        for i in range(len(pictures), count):
            if i % 2 == 0:
                scene = generator.integers(0, 240, (2, 4, 3)).repeat(16, 0).repeat(8, 1)
            picture = pictures[f"{i // 2} {'aé'[i % 2]}.png"] = (
                scene + generator.integers(0, 16, scene.shape)
            ).astype("u1")
            Image.fromarray(picture.repeat(1 + i % 3, 0).repeat(1 + i % 2, 1)).save(
                folder / list(pictures)[-1]
            )
        expected = list(expected_lines(pictures))
        for workers in WORKERS:
            assert graph.run(workers=workers, input="pictures", output="-").decode().splitlines() == expected
    assert graph.exported().run(input="pictures", output="-").decode().splitlines() == expected
    # Each picture's best match is the other one of its scene.
    assert all(line.split(" ")[0] == line.split("\t")[1].split(" ")[0] for line in expected)
    assert graph.run(count=20, output="-").decode().count("picture") == 20 * 4

import pytest
from PIL import Image, ImageDraw

from support.server import completion
from vst.errors import UserError
from vst.methods.donors import find_donor
from vst.methods.settings import Budgets

COLOURS = {(255, 0, 0): "red", (0, 0, 255): "blue", (0, 128, 0): "green"}


def name_the_colour(seen):
    return f"All {COLOURS[seen.images[0].getpixel((0, 0))]}." if seen.images else "B"


def sign(bench, text, number):
    image = Image.new("RGB", (400, 100), "white")
    ImageDraw.Draw(image).text((20, 20), text, "black", font_size=40)
    return bench.store.add(image, number)


def test_a_benchmark_s_requests_are_the_same_alone_and_with_another(bench, server):
    short = [bench.item(benchmark="short", max_tokens=16)]
    long = [bench.item(benchmark="long", max_tokens=128)]

    def bodies(items, revision):
        bench.run("D1", items, model={"revision": revision})
        bench.reason(items, model={"revision": revision})
        return sorted((seen.body for seen in server.take_requests()), key=str)

    alone = sorted(bodies(short, "1") + bodies(long, "1"), key=str)
    assert bodies(long + short, "2") == alone
    assert sorted(body["max_tokens"] for body in alone) == [16, 16, 128, 128]


def test_a_long_question_is_never_cut(bench, server):
    question = " ".join(map(str, range(20_000)))
    bench.reason([bench.item(question=question)])
    assert question in server.requests[0].text


def test_shards_share_out_the_same_requests(bench, server):
    items = [bench.item(str(n), images=(bench.picture((n // 2, 0, 0)),)) for n in range(12)]
    whole = bench.run("V1", items)
    assert len(server.take_requests()) == 6
    parts = [bench.run("V1", items, shard=shard, shards=2) for shard in (0, 1)]
    assert all(parts)
    assert sorted(parts[0] + parts[1], key=lambda attempt: int(attempt.id)) == whole
    assert server.requests == []


@pytest.mark.parametrize("path", ["V1", "V2"])
def test_each_caption_is_bound_to_its_image_s_number(bench, server, path):
    server.script = name_the_colour
    images = (bench.picture("red", number=1), bench.picture("blue", number=3))
    (attempt,) = bench.run(path, [bench.item(options=("<image 3>", "<image 1>"), images=images)])
    assert (
        attempt.evidence.text == "Image 1:\n[caption]\nAll red.\n\nImage 3:\n[caption]\nAll blue."
    )


@pytest.mark.usefixtures("tesseract_on_path")
@pytest.mark.parametrize("path", ["T0", "T1"])
def test_each_ocr_block_is_bound_to_its_image_s_number(bench, path):
    item = bench.item(images=(sign(bench, "HARBOUR", 1), sign(bench, "STATION", 3)))
    (attempt,) = bench.run(path, [item])
    blocks = attempt.evidence.images
    assert ("HARBOUR" in blocks[1], "STATION" in blocks[1]) == (True, False)
    assert "STATION" in blocks[3]


def test_d1_shows_each_image_after_its_number(bench, server):
    images = (bench.picture("red", number=1), bench.picture("blue", number=3))
    bench.run("D1", [bench.item(images=images)])
    (seen,) = server.requests
    assert [part.get("text") for part in seen.parts[:4]] == ["Image 1:", None, "Image 3:", None]
    assert [COLOURS[image.getpixel((0, 0))] for image in seen.images] == ["red", "blue"]


def test_a_placebo_keeps_the_item_s_labels_and_its_path_s_seed(bench, server):
    server.script = name_the_colour
    pair = (bench.picture("red", number=1), bench.picture("blue", number=3))
    items = [bench.item("1", images=(bench.picture("green"),)), bench.item("2", images=pair)]
    attempts = bench.reason(items, bench.run("V1", items), ["V1"], placebo=True)
    (placebo,) = (attempt for attempt in attempts if attempt.placebo and attempt.id == "2")
    assert placebo.donor == "1"
    assert placebo.evidence.images == dict.fromkeys((1, 3), "[caption]\nAll green.")
    seeds = [seen.body["seed"] for seen in server.requests if "item 2" in seen.text]
    assert len(seeds) == 2
    assert seeds[0] == seeds[1]


@pytest.mark.parametrize("allowed", [True, False])
def test_world_knowledge_is_allowed_or_not_on_every_path_and_placebo_alike(bench, server, allowed):
    server.script = name_the_colour
    items = [bench.item(colour, images=(bench.picture(colour),)) for colour in ("red", "blue")]
    captions = bench.run("V1", items)
    server.take_requests()
    bench.reason(items, captions, ["P0", "V1"], placebo=True, world_knowledge=allowed)
    assert len(server.requests) == 2 * 3
    (told,) = {seen.text.partition("Evidence:")[0] for seen in server.requests}
    assert ("all that you know" in told, "Work only" in told) == (allowed, not allowed)
    assert "do not pretend to see" in told


@pytest.mark.usefixtures("tesseract_on_path")
@pytest.mark.parametrize("path", ["T0", "T1", "V1", "V2", "Full"])
def test_quality_labels_reach_the_reasoner_in_full_alone_unless_asked_for(bench, server, path):
    server.script = lambda seen: "ocr"
    items = [bench.item(images=(sign(bench, "HARBOUR", 1),))]
    (usual,) = bench.run(path, items)
    (labelled,) = bench.run(path, items, budgets=Budgets(quality_labels="all"))
    assert ("quality" in usual.evidence.text) == (path == "Full")
    assert ", quality ok]" in labelled.evidence.text
    assert usual.nodes[0].quality == "ok"


def test_the_donor_is_the_nearest_earlier_item_of_the_category_with_another_image(bench):
    plan = [("x", "red"), ("x", "blue"), ("y", "green"), ("x", "blue"), ("z", "green")]
    items = [
        bench.item(str(n), category=category, images=(bench.picture(colour),))
        for n, (category, colour) in enumerate(plan)
    ]
    assert [find_donor(items, n).id for n in range(5)] == ["1", "0", "1", "0", "3"]
    assert find_donor([items[1], items[3]], 0) is None


def test_a_caption_that_ran_out_of_tokens_is_marked_and_loses_its_half_number(bench, server):
    server.script = lambda seen: completion("Sales were 12,500 and costs 9,2", "length")
    (attempt,) = bench.run("V1", [bench.item()])
    assert attempt.evidence.text.endswith("\nSales were 12,500 and costs [cut]")
    assert attempt.nodes[0].quality_reasons == ("truncated",)


@pytest.mark.parametrize("size", [(26, 28), (3000, 10), (1, 1)])
def test_a_degenerate_image_is_padded_and_that_is_recorded(bench, server, size):
    (attempt,) = bench.run("D1", [bench.item(images=(bench.picture(size=size),))])
    (sent,) = server.requests[0].images
    assert min(sent.size) >= 28
    assert max(sent.size) / min(sent.size) <= 200
    assert sent.getpixel((size[0] - 1, size[1] - 1)) == (255, 0, 0)
    assert attempt.steps[0].resized == {1: sent.size}


@pytest.mark.parametrize(
    ("limits", "size"),
    [({}, (400, 200)), ({"max_pixels": 20_000}, (200, 100)), ({"min_pixels": 320_000}, (800, 400))],
)
def test_an_image_keeps_its_size_unless_the_model_has_limits(bench, server, limits, size):
    bench.run("D1", [bench.item(images=(bench.picture(size=(400, 200)),))], model=limits)
    assert server.requests[0].images[0].size == size


@pytest.mark.usefixtures("tesseract_on_path")
@pytest.mark.parametrize("path", ["T0", "T1"])
def test_a_blank_image_gives_a_labelled_node(bench, path):
    (attempt,) = bench.run(path, [bench.item(images=(bench.picture("white"),))])
    assert [node.quality_reasons for node in attempt.nodes] == [("empty_ocr",)]


def test_a_broken_ocr_install_stops_the_run(bench, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="Tesseract"):
        bench.run("T0", [bench.item()])


def test_another_crop_of_an_items_own_image_is_no_donor(bench):
    crops = [
        bench.item(id, images=(bench.picture(colour),), originals=(original,))
        for id, colour, original in [("1", "red", "aa"), ("2", "blue", "aa"), ("3", "tan", "bb")]
    ]
    assert find_donor(crops, 1).id == "3"
    assert crops[0].image_hash == crops[1].image_hash

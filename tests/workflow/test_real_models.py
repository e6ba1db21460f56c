"""The smallest real VLM, through Snakemake, conda, transformers' own server and Tesseract."""

import json

import pytest
from PIL import Image, ImageDraw

from support.workflow import command, table

STUDY = """
models:
  vlm: &small
    engine: transformers
    name: HuggingFaceTB/SmolVLM-256M-Instruct
    device: cpu
    max_tokens: 16
    chat_template_kwargs: {processor_kwargs: {do_image_splitting: false}}
  reasoner: *small
benchmarks:
  signs: {file: items.jsonl}
placebo: false
ocr: tesseract
"""
WORDS = ["HARBOUR", "STATION"]


# Each job starts a server, which takes most of the time.
@pytest.fixture(params=["D1", pytest.param("P0, T0", marks=pytest.mark.slow)])
def folder(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("real")
    with (folder / "items.jsonl").open("w") as items:
        for word in WORDS:
            image = Image.new("RGB", (512, 512), "white")
            ImageDraw.Draw(image).text((60, 210), word, "black", font_size=80)
            image.save(folder / f"{word}.png")
            item = {"question": "Which word is printed?", "answer": word}
            print(json.dumps(item | {"image": f"{word}.png"}), file=items)
    (folder / "real.yaml").write_text(f"{STUDY}methods: [{request.param}]")
    # On one core, as torch's threads slow each other badly beside other tests.
    arguments = ["real.yaml", "results/real/manifest.json", "--cores", 1]
    done = command("vst", "run", *arguments, cwd=folder, fresh=True)
    assert "Starting HuggingFaceTB/SmolVLM-256M-Instruct" in done.stderr
    return folder


def test_a_real_model_reads_the_signs(folder):
    items = table(folder / "results/real/items.csv")
    scores = items.query("method != 'T0'").groupby("method")["score"].mean()
    assert dict(scores) in ({"D1": 1}, {"P0": 0})
    assert (items[["input_tokens", "output_tokens"]] > 0).all(axis=None)
    manifest = json.loads((folder / "results/real/manifest.json").read_text())
    (model,) = manifest["models"].values()
    assert (len(model["revision"]), model["packages"]["transformers"]) == (40, "5.17.0")

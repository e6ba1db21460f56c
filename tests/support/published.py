"""Invented items in the Parquet layouts of the six benchmarks, with each one's oddities."""

import json
from io import BytesIO
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageDraw

IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
COLUMN_TYPES = {
    "image": IMAGE,
    **{f"image_{number}": IMAGE for number in range(1, 8)},
    "bbox": pa.list_(pa.int32()),
    "bbox_list": pa.list_(pa.list_(pa.int32())),
    "content": pa.list_(pa.string()),
}
TEN = [f"{weight} kg" for weight in range(10, 20)]

# Id, question, options, answer and the number of images.
MMMU = [
    ("validation_Math_1", "What does <image 1> weigh?", TEN[:4], "B", 1),
    ("validation_Math_2", "How fast is the cart in <image 1>?", [], "['24/7', '3.429']", 1),
    ("validation_Math_3", "How many sides has <image 1>?", [], "12", 1),
    ("validation_Art_Theory_1", "Which is older?", ["<image 2>", "<image 1>"], "A", 3),
    ("validation_Art_Theory_2", "What is missing in <image 1>?", ["None", "007", "NA"], "A", 1),
]
MMMU_PRO = [
    ("test_Physics_1", "What does <image 1> weigh?", TEN, "I", 1),
    ("test_Computer_Science_61", "What does <image 1> hold?", [*TEN, "20 kg", "21 kg"], "L", 1),
    ("validation_Accounting_29", "Which plan of <image 1> pays?", [["A", "B", "Neither"]], "B", 1),
    ("test_Music_1", "Which chord follows <image 1>?", ["<image 3>", "<image 2>"], "B", 4),
]


def picture(text: str, kind: str = "PNG", width: int = 320) -> dict:
    image = Image.new("RGB", (width, 96), "white")
    ImageDraw.Draw(image).text((8, 32), text, "black", font_size=20)
    content = BytesIO()
    frames = {"save_all": True, "append_images": [image]} if kind == "MPO" else {}
    image.save(content, kind, **frames)
    return {"bytes": content.getvalue(), "path": None}


def write_table(file: Path, rows: list[dict], labels: dict[str, list[str]] | None = None) -> None:
    table = pa.table(
        {name: pa.array([row[name] for row in rows], COLUMN_TYPES.get(name)) for name in rows[0]}
    )
    features = {name: {"_type": "ClassLabel", "names": labels[name]} for name in labels or ()}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table.replace_schema_metadata(metadata), file, row_group_size=2)


def write_benchmarks(folder: Path) -> None:
    """Write each repository as `folder/OWNER/NAME`, with splits that nobody should download."""
    _mmmu(folder / "MMMU/MMMU")
    _mmmu_pro(folder / "MMMU/MMMU_Pro")
    _mia_bench(folder / "lmms-lab-encoder/MIA-Bench")
    _chartqa(folder / "HuggingFaceM4/ChartQA")
    _ocrbench_v2(folder / "ling99/OCRBench_v2")


def mmmu_row(name: str, question: str, options: list, answer: str, images: int) -> dict:
    """Image N is 320 + N pixels wide, which shows where it ends up."""
    row = {"id": name, "question": question, "options": repr(options), "explanation": ""}
    for n in range(1, 8):
        row[f"image_{n}"] = picture(f"{name} {n}", width=320 + n) if n <= images else None
    return row | {"img_type": "['Diagrams']", "answer": answer, "topic_difficulty": "Easy"}


def _subject(name: str) -> str:
    return "_".join(name.split("_")[1:-1])


def _mmmu(repo: Path) -> None:
    for subject in ("Art_Theory", "Math"):
        rows = [
            mmmu_row(*item)
            | {"question_type": "multiple-choice" if item[2] else "open", "subfield": "Basics"}
            for item in MMMU
            if _subject(item[0]) == subject
        ]
        for split in ("dev", "validation", "test"):
            write_table(repo / subject / f"{split}-00000-of-00001.parquet", rows)


def _mmmu_pro(repo: Path) -> None:
    standard = [mmmu_row(*item) | {"subject": _subject(item[0])} for item in MMMU_PRO]
    for config in ("standard (10 options)", "standard (4 options)"):
        write_table(repo / config / "test-00000-of-00002.parquet", standard[:2])
        write_table(repo / config / "test-00001-of-00002.parquet", standard[2:])
    vision = [
        {name: row[name] for name in ("id", "options", "answer", "subject")}
        | {"image": picture(row["question"], width=400)}
        for row in reversed(standard)
    ]
    write_table(repo / "vision/test-00000-of-00001.parquet", vision)


def _mia_bench(repo: Path) -> None:
    items = [
        ("OPEN", "JPEG", "basic", [6, 4], ["describe", "length_limit"]),
        ("CLOSED", "MPO", "intermediate", [4, 4], ["describe", "mention"]),
        ("SALE", "WEBP", "creative", [4, 3, 3], ["describe", "mention", "mention"]),
        ("EXIT", "JPEG", "complex", [5, 5], ["describe", "grammar"]),
    ]
    demands = ["Describe the sign", "name its colour", "name its word"]
    rows = [
        {
            "image": picture(word, kind),
            "instruction": ", and ".join(demands[: len(weights)]) + f" ({level}).",
            "type": level,
            "num_of_component": len(weights),
            "components": demands[: len(weights)],
            "component_weight": weights,
            "component_type": types,
        }
        for word, kind, level, weights, types in items
    ]
    write_table(repo / "data/test-00000-of-00001.parquet", rows)


def _chartqa(repo: Path) -> None:
    items = [
        ("Sales 2014: 62%", "What share was sold?", "62", 0),
        ("Sales 2014: 62%", "In which year?", "2014", 0),
        ("Oak 5, Elm 5", "Which trees are level?", "[Oak, Elm]", 1),
        ("Rain 0.50", "Is there rain?", "Yes", 1),
    ]
    rows = [
        {"image": picture(chart), "query": query, "label": [label], "human_or_machine": author}
        for chart, query, label, author in items
    ]
    for split in ("train", "val", "test"):
        file = repo / f"data/{split}-00000-of-00001-0f11003c77497969.parquet"
        write_table(file, rows, {"human_or_machine": ["human", "machine"]})


def _ocrbench_v2(repo: Path) -> None:
    spotted = {"bbox_list": [[25, 330, 200, 330, 200, 600, 25, 600]], "content": ["STOP"]}
    items = [
        ("text recognition en", "What is written?", ["Exit"], {"eval": "case sensitive"}),
        ("key information extraction en", "Give a dict with 'Sum'.", ["{'Sum': ['9.50']}"], {}),
        ("text grounding en", "Give the box of the word.", ["25", "600", "200", "330"], {}),
        ("VQA with position en", "Give `answer` and `bbox`.", ["Inn"], {"bbox": [25, 33, 90, 60]}),
        ("text spotting en", "Give each word with its box.", ["STOP"], spotted),
        ("text translation cn", "请把图中的文字翻译成英文。", ["the shop opens at nine"], {}),
    ]
    rows = [
        {"id": number, "dataset_name": "invented", "question": question, "type": task}
        | {"answers": answers, "image": picture(answers[0], "JPEG"), "eval": "None"}
        | {"bbox": None, "bbox_list": None, "content": None}
        | details
        for number, (task, question, answers, details) in enumerate(items)
    ]
    for shard in range(3):
        write_table(repo / f"data/test-0000{shard}-of-00003.parquet", rows[2 * shard :][:2])

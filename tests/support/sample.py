"""The smallest study on the items that `vst init` writes."""


def write_study(folder, url):
    (folder / "mine.yaml").write_text(f"""
models:
  reasoner: {{engine: openai, name: scripted, base_url: "{url}"}}
benchmarks:
  questions: {{file: questions.csv}}
methods: [P0]
""")

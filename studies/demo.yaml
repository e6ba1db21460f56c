# Ten generated items and one small model, as both VLM and reasoner, on the CPU.
note: >-
  This is a demo, too small for conclusions: ten generated items, and a model of 500 million
  parameters on tight budgets.
models:
  vlm: &small
    engine: transformers
    name: HuggingFaceTB/SmolVLM-500M-Instruct
    device: cpu
    max_tokens: 32
    # Cutting an image into tiles makes it ten times the tokens.
    chat_template_kwargs: {processor_kwargs: {do_image_splitting: false}}
  reasoner: *small
benchmarks:
  calibration: {size: 10}
methods: [P0, T0, T1, V1, V2, Full, D1, Oracle]
ocr: tesseract

# These two keep the run within minutes. A real study leaves them out.
# With the usual prompts, so small a model writes on and on, and makes most of it up.
prompts: {v1: demo/caption.j2, v2: demo/facts.j2, look: demo/caption.j2}
evidence: {steps: 1, characters: 800}

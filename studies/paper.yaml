# The Vision-Stripping Test paper's study. One model is loaded at a time, to fit a 24 GB card.
# The paper names no revisions. These are ours; we found none for MIA-Bench and OCRBench v2.
note: >-
  The paper's models and subset sizes, and its prompts' constraints in our own words. It gives no
  item ids or token budgets, so those are ours. Its judge for MIA-Bench is GPT-4o, and the default
  judge here is the open Qwen2.5-VL-7B. The judge that ran is named under Set-up.

models:
  reasoner:
    engine: vllm
    name: Qwen/Qwen3-8B
    revision: b968826d9c46dd6066d109eabc6255188de91218
    thinking: true
    # Qwen's settings for thinking, with which greedy decoding tends to loop.
    temperature: 0.6
    top_p: 0.95
    top_k: 20
    max_tokens: 16384
    context: 24576  # those, and 8,192 for the prompt
    server_args: [--reasoning-parser, qwen3]
  vlm:
    engine: vllm
    name: Qwen/Qwen2.5-VL-3B-Instruct
    revision: 66285546d2b821cf421d4f5eb2576359d3770cd3
    max_tokens: 4096
    max_pixels: 1003520  # 1,280 tokens an image
    context: 16384
    server_args: &image_limit [--mm-processor-kwargs, '{"max_pixels": 1103872}']
  judge: {engine: vllm, name: Qwen/Qwen2.5-VL-7B-Instruct, revision: cc594898137f460bfe9f0759e9844b3ce807cfb5, max_tokens: 1024, max_pixels: 1003520, context: 16384, server_args: *image_limit}
  # The paper's judge. With a paid key in OPENAI_API_KEY, add `--use judge=gpt-4o`.
  gpt-4o: {engine: openai, name: gpt-4o, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, max_tokens: 1024}

benchmarks:
  mmmu: {size: 500, revision: 98e6ac0cb9b7b2cd2c991b85a50762edc4aedc68}
  mmmu_pro_standard: {size: 200, revision: &pro 563f3e84bb3b90893083a1f039cfa13077f2302b}
  # Section 4.2 has P0 answer from the question and options, which this form gives as text.
  mmmu_pro_vision: {size: 200, revision: *pro, form: joined}
  mia_bench: {size: 200}
  chartqa: {size: 200, revision: b605b6e08b57faf4359aeb2fe6a3ca595f99b6c5}
  ocrbench_v2: {size: 200}

world_knowledge: false  # the paper's constraint (Figure 4)
ocr: paddle
languages: [en, zh]
evidence: {caption_tokens: 512, nodes: 8, characters: 1800, steps: 3}

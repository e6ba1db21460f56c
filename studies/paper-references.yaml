# The paper's direct references: further VLMs that answer by themselves, set beside Full.
# All that Full and D1 use is as in paper.yaml, so after that study their replies are in the cache.
note: >-
  The paper's direct references. Its judge for MIA-Bench is GPT-4o. The default judge here is the
  open Qwen2.5-VL-7B, which so judges its own replies too.

models:
  reasoner:
    engine: vllm
    name: Qwen/Qwen3-8B
    revision: b968826d9c46dd6066d109eabc6255188de91218
    thinking: true
    temperature: 0.6
    top_p: 0.95
    top_k: 20
    max_tokens: 16384
    context: 24576  # those, and 8,192 for the prompt
    server_args: [--reasoning-parser, qwen3]
  vlm: &qwen
    engine: vllm
    name: Qwen/Qwen2.5-VL-3B-Instruct
    revision: 66285546d2b821cf421d4f5eb2576359d3770cd3
    max_tokens: 4096
    max_pixels: 1003520
    context: 16384
    server_args: [--mm-processor-kwargs, '{"max_pixels": 1103872}']
  qwen-7b: {<<: *qwen, name: Qwen/Qwen2.5-VL-7B-Instruct, revision: &qwen-7b cc594898137f460bfe9f0759e9844b3ce807cfb5}
  # About 64 GB of weights: two 48 GB cards. Set gpus to 1 for one of 80 GB, or 4 for 24 GB cards.
  qwen-32b: {<<: *qwen, name: Qwen/Qwen2.5-VL-32B-Instruct, revision: 7cfb30d71a1f4f49a57592323337a4a4727301da, gpus: 2}
  llava: {engine: vllm, name: llava-hf/llava-1.5-7b-hf, revision: b234b804b114d9e37bb655e11cbbb5f5e971b7a9, max_tokens: 1024}
  gpt-4o-mini: {engine: openai, name: gpt-4o-mini, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, max_tokens: 4096, max_pixels: 4194304}
  judge: {<<: *qwen, name: Qwen/Qwen2.5-VL-7B-Instruct, revision: *qwen-7b, max_tokens: 1024}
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
placebo: false

# Each line with a label adds a row to the table `references`, which is the paper's Table 4.
methods:
  - Full
  - D1
  - {method: D1, label: Qwen2.5-VL-7B, vlm: qwen-7b}
  - {method: D1, label: Qwen2.5-VL-32B, vlm: qwen-32b}
  - {method: D1, label: LLaVA-1.5-7B, vlm: llava}
  # Needs a paid key in OPENAI_API_KEY:
  # - {method: D1, label: GPT-4o-mini, vlm: gpt-4o-mini}

# LLaVA's context of 4,096 tokens holds at most six images. An item that it cannot take is left
# out of every method, and the report counts it.
allow_errors: true

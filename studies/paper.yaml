# The Vision-Stripping Test paper's study. One model is loaded at a time, to fit a 24 GB card.
note: >-
  The paper's models and subset sizes. It does not give its item ids, prompts or budgets, so those
  are ours. A further departure: MIA-Bench's official judge is GPT-4o, and the default judge here
  is the open Qwen2.5-VL-7B. The judge that ran is named under Set-up.

models:
  reasoner:
    engine: vllm
    name: Qwen/Qwen3-8B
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
    max_tokens: 4096
    max_pixels: 1003520  # 1,280 tokens an image
    context: 16384
    server_args: &image_limit [--mm-processor-kwargs, '{"max_pixels": 1103872}']
  judge: {engine: vllm, name: Qwen/Qwen2.5-VL-7B-Instruct, max_tokens: 1024, max_pixels: 1003520, context: 16384, server_args: *image_limit}
  # For the official judge, use this line in place of the one above:
  # judge: {engine: openai, name: gpt-4o, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, max_tokens: 1024}

benchmarks:
  mmmu: {size: 500}
  mmmu_pro_standard: {size: 200}
  mmmu_pro_vision: {size: 200}
  mia_bench: {size: 200}
  chartqa: {size: 200}
  ocrbench_v2: {size: 200}

world_knowledge: false  # the paper's constraint (Figure 4)
ocr: paddle
languages: [en, zh]
evidence: {caption_tokens: 512, nodes: 8, characters: 1800, steps: 3}

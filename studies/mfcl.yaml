# MFCL Vision: its 250 tasks under its eight variants, searched on the live web.
# It needs a GPU of 24 GB and a SerpAPI key. Try `vst run mfcl --limit 3` first: a full run makes
# 2,000 attempts for each model, and each may pay for up to 20 searches.
note: >-
  MFCL Vision's released tasks and ready-made variants. The model is an open one that the paper did
  not test, and the prompts are ours.

models:
  vlm: &qwen
    engine: vllm
    name: Qwen/Qwen2.5-VL-7B-Instruct
    revision: cc594898137f460bfe9f0759e9844b3ce807cfb5
    max_tokens: 1024
    max_pixels: 1003520  # 1,280 tokens an image
    context: 32768  # for twenty lists of results
    server_args: [--mm-processor-kwargs, '{"max_pixels": 1103872}']
  # It labels most of the failure modes, and changes no score. A stronger one labels better.
  judge: *qwen
  # Two of the paper's models. To compare them, uncomment them here and under `methods`.
  # gpt: &gpt {engine: openai, name: gpt-4o-2024-11-20, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY}
  # mini: {<<: *gpt, name: gpt-4o-mini-2024-07-18}

benchmarks:
  mfcl: {}

# Each line is a row of the paper's Table 1. `native` is its FC, and `prompt` its Prompt.
methods:
  - {method: search, mode: prompt, steps: 20}
  # - {method: search, label: gpt, vlm: gpt, mode: native, steps: 20}
  # - {method: search, label: mini, vlm: mini, mode: native, steps: 20}

perturbations: [base, crop_16_9, crop_4_3, resize_16_9, resize_4_3, grayscale, edges, red_green]

search: {backend: serpapi, api_key_env: SERPAPI_API_KEY, results: 10, snippet_characters: 300}
# Without a key, through your own SearXNG instance:
# search: {backend: searxng, base_url: "http://127.0.0.1:8888", snippet_characters: 300}

# VisTRA's study: how agents with visual tools treat what the tools tell them, on V* Bench.
note: >-
  After VisTRA, with two open models in place of its four GPT agents, and a third in place of GPT-4o
  as the tagger. The agents call tools, where Visual Sketchpad's write Python, and the prompts are
  ours. The tags are model-labelled.

models:
  vlm: &qwen
    engine: vllm
    name: Qwen/Qwen2.5-VL-7B-Instruct
    revision: cc594898137f460bfe9f0759e9844b3ce807cfb5
    max_tokens: 1024
    max_pixels: 1003520  # 1,280 tokens an image, and a trace holds up to eight
    context: 24576
    server_args: [--mm-processor-kwargs, '{"max_pixels": 1103872}']
  small: {<<: *qwen, name: Qwen/Qwen2.5-VL-3B-Instruct, revision: 66285546d2b821cf421d4f5eb2576359d3770cd3}
  judge: {engine: vllm, name: Qwen/Qwen3-8B, revision: b968826d9c46dd6066d109eabc6255188de91218, thinking: true, temperature: 0.6, top_p: 0.95, top_k: 20, max_tokens: 8192, context: 24576, server_args: [--reasoning-parser, qwen3]}
  # Two of the paper's models, whose versions it does not give. For its tagger: --use judge=gpt-4o
  gpt-4o: &openai {engine: openai, name: gpt-4o, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, max_tokens: 1024}
  gpt-4o-mini: {<<: *openai, name: gpt-4o-mini}

benchmarks:
  # All four folders, with 238 items as in the paper. The standard 191 are `vstar: {}`.
  vstar: {files: "*/*.json", size: 238, revision: d9ae62c903da0c98336e85c5ee89cd863b04b4da}

# Each agent is a row of the tables. D1 is the same model without tools.
methods:
  - D1
  - &agent
    method: sketchpad
    steps: 10
    detector: {name: IDEA-Research/grounding-dino-tiny, revision: a2bb814dd30d776dcf7e30523b00659f4f141c71, threshold: 0.35, text_threshold: 0.25}
    segmenter: {name: facebook/sam2.1-hiera-tiny, revision: de431c4043854a71d8101e17995dfe596bf101a5}
  - {method: D1, label: D1-small, vlm: small}
  - {<<: *agent, label: sketchpad-small, vlm: small}
  # - {<<: *agent, label: gpt-4o, vlm: gpt-4o}
  # - {<<: *agent, label: gpt-4o-mini, vlm: gpt-4o-mini}

labels:
  tagging: batch
  # For the paper's Figures 3 and 4, tag some 30 rows of a run's trace_tags.csv anew, and run again.
  # reference_tags: checked.csv
  # taggers:
  #   stepwise: {tagging: incremental}
  #   gpt-4o: {model: gpt-4o}
  #   gpt-4o-stepwise: {model: gpt-4o, tagging: incremental}
  #   first-draft: {prompts: {tag_rules: draft-1.j2}}

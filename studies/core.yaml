# CoRe-VLM's experiment, with the paper's three open actors and a smaller one.
# A job loads an actor and a critic, which fit one 80 GB card, or two of 24 GB.
note: >-
  We know no release of the paper's SchemixQA, so this runs on generated schematics, and its figures
  cannot be compared with the published ones. The prompts and the threshold are ours. The paper's
  main critic is Gemini 2.0 Flash Lite; the critic here is the open one of its Table 8.

models:
  actor: &qwen
    engine: vllm
    name: Qwen/Qwen2.5-VL-3B-Instruct
    revision: 66285546d2b821cf421d4f5eb2576359d3770cd3
    max_tokens: 1024
    max_pixels: 1003520  # 1,280 tokens an image
    context: 8192
    server_args: [--mm-processor-kwargs, '{"max_pixels": 1103872}']
  qwen2:
    <<: *qwen
    name: Qwen/Qwen2-VL-7B-Instruct
    revision: eed13092ef92e448dd6875b2a00151bd3f7db0ac
  llava:
    engine: vllm
    name: llava-hf/llava-1.5-7b-hf
    revision: b234b804b114d9e37bb655e11cbbb5f5e971b7a9
    max_tokens: 1024
  critic: &larger
    <<: *qwen
    name: Qwen/Qwen2.5-VL-7B-Instruct
    revision: cc594898137f460bfe9f0759e9844b3ce807cfb5
  # It only labels what is wrong with an answer, and may favour its own answers.
  # A stronger third model is better.
  judge: *larger
  # These need paid keys. `vst run core --use critic=gemini` gives every actor the paper's critic.
  gemini: {engine: openai, name: gemini-2.0-flash-lite, base_url: "https://generativelanguage.googleapis.com/v1beta/openai", api_key_env: GEMINI_API_KEY, max_tokens: 1024}
  gpt-4o: {engine: openai, name: gpt-4o, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, max_tokens: 1024}

benchmarks:
  schematics:
    size: 1134  # 378 diagrams; the paper's test split has 1,142 questions
    metrics: &all [exact_match, bleu, rouge_l, bertscore, f1]
  # Your own questions, or FlowVQA's:
  # flowvqa: {builtin: schematic_files, path: flowvqa/test.json, grader: judge, metrics: *all}

bertscore: {revision: 722cf37b1afa9454edce342e7895e588b6ff1d59}

methods:
  # Tables 3, 4 and 7: a line for each actor. Its first answers are its single pass.
  - single_pass
  - {method: refine, rounds: 2, threshold: 0.8}
  - {method: refine, label: refine-qwen2, actor: qwen2}
  - {method: refine, label: refine-llava, actor: llava}
  - {method: refine, label: refine-7b, actor: critic}
  # - {method: refine, label: refine-gpt-4o, actor: gpt-4o, critic: gemini}
  # Table 8: other critics.
  - swapped
  - {method: refine, label: self-refine, critic: actor}
  # The critic's correction as the next answer, as the paper's appendix describes it.
  - {method: refine, label: refine-by-correction, revised_by: critic}
  # Table 5.
  - chain_of_thought
  - {method: chain_of_thought, label: steps-7b, actor: critic}
  # Ours: would one call do as well?
  - brief
  - critic_alone

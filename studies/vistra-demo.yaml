# Four generated scenes, a small detector, and one small model as agent and tagger, on the CPU.
note: >-
  This is a demo, too small for conclusions: four generated scenes, and a model of 500 million
  parameters that only picks a tool, and then tags its own traces.
models:
  vlm: &small
    engine: transformers
    name: HuggingFaceTB/SmolVLM-500M-Instruct
    device: cpu
    max_tokens: 24
    # Cutting an image into tiles makes it ten times the tokens.
    chat_template_kwargs: {processor_kwargs: {do_image_splitting: false}}
  judge: *small
benchmarks:
  scenes: {size: 4}
methods:
  - D1
  - method: sketchpad
    steps: 2
    tools: [detect, sliding_window]
    vocabulary: [balloon, flag, star, umbrella]
    detector: {name: google/owlvit-base-patch32, threshold: 0.15}

# With the usual prompts, so small a model answers at once. A real study leaves these out.
prompts: {sketchpad: vistra-demo/sketchpad.j2, observation: vistra-demo/observation.j2}

channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - pip:
      - vllm==0.35.0

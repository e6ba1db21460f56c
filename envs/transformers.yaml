channels: [conda-forge]
dependencies:
  - python=3.12
  - accelerate=1.13.0
  - fastapi=0.136.3
  - huggingface_hub=1.32.0
  - num2words=0.5.14
  - openai=2.29.0
  - pillow=12.3.0
  - pydantic=2.14.1
  - pytorch-cpu=2.13.0
  - requests=2.34.2
  - torchvision=0.28.0=cpu*
  - transformers=5.17.0
  - uvicorn=0.48.0

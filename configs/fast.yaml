# The bundled recipe on MiniLM-L6: faster to run, and less accurate. It is not shipped.
extends: bundled.yaml
method:
  encoder: {name: sentence-transformers/all-MiniLM-L6-v2, layers: null}
short:
  steps: 120

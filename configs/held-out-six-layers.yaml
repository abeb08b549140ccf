# The short recipe, on MiniLM-L6.
extends: held-out.yaml
method: {encoder: {name: sentence-transformers/all-MiniLM-L6-v2, layers: null}}

# The comparison's protocol on a CNN over GloVe, at 60 sentences a step. The published figures are
# the ensemble paper's, on its own split of the relations, so they are a rough guide only.
extends: comparison-common.yaml
method:
  encoder: null
  words: {glove: glove/glove.6B.50d.txt, vocabulary: 100000, freeze: true}
  batch: {episodes: 2, ways: 5, shots: 3, queries: 3}
  rate: 0.002
optimiser: {warm_up: 0.05, clip_norm: 10}
precision: float32
short:
  method: {encoder: null, rate: 0.002}
  steps: 800
  checkpoint_every: 200

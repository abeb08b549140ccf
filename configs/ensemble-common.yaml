# What the experiments of the ensemble paper share: its Table 3, on the 80 public relations.
data:
  corpora:
    - {format: fewrel, files: [fewrel/train_wiki.json, fewrel/val_wiki.json]}
method:
  name: ensemble
  words: {glove: glove/glove.6B.50d.txt}
  batch: {episodes: 4, ways: 10, shots: 5, queries: 2}
  rate: 0.1
optimiser: {name: sgd, warm_up: 0, decay: false, weight_decay: 1.0e-5, clip_norm: 10}
validation: {shots: 5, instances: 700}
steps: 30000
checkpoint_every: 2000
precision: float32
short:
  method:
    words: {vocabulary: 100000, freeze: true}
    batch: {episodes: 1, ways: 20, shots: 3, queries: 2}
    rate: 0.003
  optimiser: {name: adamw, warm_up: 0.05, decay: true}
  validation: {instances: 100, episodes: 500}
  steps: 300
  checkpoint_every: 100

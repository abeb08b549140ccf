# What the experiments of the HDN paper share. The paper gives M = 4, AdamW and the warm-up, but
# not the number of steps nor the shape of a training episode.
data:
  corpora:
    - {format: fewrel, files: [fewrel/train_wiki.json]}
  descriptions: fewrel/pid2name.json
method:
  encoder: {name: google-bert/bert-base-uncased, freeze_embeddings: false}
  batch: {episodes: 4, ways: 10, shots: 1, queries: 1}
steps: 30000
checkpoint_every: 1000
experiment:
  tests:
    val_wiki:
      files: [fewrel/val_wiki.json]
      settings: [[5, 1], [5, 5], [10, 1], [10, 5]]
    val_pubmed:
      files: [fewrel/val_pubmed.json]
      settings: [[5, 1], [5, 5], [10, 1], [10, 5]]
short:
  method:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, freeze_embeddings: true}
    batch: {episodes: 2}
  steps: 150
  checkpoint_every: 25
  experiment:
    tests:
      val_wiki: {instances: 200, episodes: 4000}
      val_pubmed: {episodes: 2000}

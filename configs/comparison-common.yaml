# One protocol for every method: the same training relations, the same ten held out to choose the
# checkpoint, the same number of sentences seen (80 a step; short: 40), and the same test episodes.
data:
  corpora:
    - {format: fewrel, files: [fewrel/train_wiki.json]}
  descriptions: fewrel/pid2name.json
  hold_out: [P102, P1408, P178, P1877, P27, P276, P551, P57, P58, P750]
method:
  encoder: {name: google-bert/bert-base-uncased, freeze_embeddings: false}
  batch: {episodes: 4, ways: 10, shots: 1, queries: 1}
  rate: 1.0e-5
steps: 30000
checkpoint_every: 1000
experiment:
  tests:
    val_wiki:
      files: [fewrel/val_wiki.json]
      settings: [[5, 1], [5, 5], [10, 1], [10, 5]]
short:
  method:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, freeze_embeddings: true, dropout: 0}
    batch: {episodes: 2}
    rate: 1.0e-4
  validation: {instances: 40, episodes: 400}
  steps: 100
  checkpoint_every: 50
  experiment:
    tests:
      val_wiki: {instances: 100, episodes: 1000}

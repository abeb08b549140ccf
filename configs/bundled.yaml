# The model that ships in the package. No relation is held out, so the last step is exported.
data:
  corpora:
    - {format: fewrel, files: [fewrel/train_wiki.json.gz]}
    - {format: docred, files: [redocred/dev_revised.json.gz, redocred/test_revised.json.gz], weight: 3}
  descriptions: fewrel/pid2name.json
  # The 16 relations of val_wiki.
  exclude: [P155, P177, P206, P2094, P25, P26, P361, P364, P40, P410, P412, P413, P463, P59, P641, P921]
method:
  name: one-pass
  encoder:
    name: sentence-transformers/all-MiniLM-L12-v2
    layers: [0, 1, 2, 3, 4, 5, 6, 7, 10, 11]  # all twelve would not fit in 30 MB
    blank_rate: 0.15
    dropout: 0
  embedding_bits: 4
  batch: {ways: 20, made_ways: 7}
  job_weight: 0.5
  beta: 0
  encoder_rate: 1.3e-4
  head_rate: 7.0e-4
steps: 1250
